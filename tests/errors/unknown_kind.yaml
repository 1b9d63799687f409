qspec: 1
kind: puzle
