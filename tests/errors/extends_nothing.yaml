qspec: 1
extends: magic_sqare
