qspec: 1
extends: extends_itself.yaml
