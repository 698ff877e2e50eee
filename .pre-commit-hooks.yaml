- id: branchrule
  name: branchrule
  description: Refuse to push a new branch whose name breaks the rule. Needs branchrule on PATH.
  entry: branchrule git-hook pre-push
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
