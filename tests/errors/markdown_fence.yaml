```yaml
qspec: 1
kind: puzzle
```
