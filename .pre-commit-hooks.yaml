- id: qspec-check
  name: qspec check
  description: Report every error of the changed specs, without running them.
  entry: qspec check
  language: python
  types: [yaml]
  files: (^|/)specs/
