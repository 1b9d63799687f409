qspec: 1
kind: puzzle
program: &loop
  - if: true
    then: *loop
