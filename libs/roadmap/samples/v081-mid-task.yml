goal: |-
  # Recipe box

  A command line tool in Go.

  - Units: metric inside
  - No network access
tasks:
- id: 53212ac8
  description: Write the importer
  status: completed
  attempts: 1
  progress:
  - 'Format: one recipe per file'
  - |-
    Handles:
      - grams
      - cups
  - "Cr\xE8me br\xFBl\xE9e parses \u2713 and it's \"fine\" # really"
  oneshot: false
  resolved_command: scripted-agent '<prompt>'
  completed_at: 1799082550.197763
  started_at: 1799082548.665966
  created_at: 1799082541.4374769
  run_time: 1.5317292213439941
  execution_times:
    runner: 1.3279062259998682
    hook:roadmap: 0.042674287000409095
- id: 713ab2b6
  description: "\xDCbersetze die Men\xFCs \u2014 \u732E\u7ACB, \U0001F372\nZweite Zeile"
  status: completed
  attempts: 1
  progress:
  - "\u5B8C\u4E86 \U0001F372"
  oneshot: false
  resolved_command: scripted-agent '<prompt>'
  completed_at: 1799082551.631303
  started_at: 1799082550.651764
  created_at: 1799082541.9789395
  run_time: 0.9794745445251465
  execution_times:
    runner: 0.7368653539997467
    hook:roadmap: 0.03764691700007461
- id: 9e73d945
  description: Add a barcode scanner
  status: failed
  attempts: 1
  progress:
  - 'Stuck: there is no camera here'
  oneshot: false
  resolved_command: scripted-agent '<prompt>'
  completed_at: 1799082552.7913191
  started_at: 1799082551.8550606
  created_at: 1799082542.3847458
  run_time: 0.936194896697998
  execution_times:
    runner: 0.7352965279997079
    hook:roadmap: 0.036828294999850186
- id: 82b634b5
  description: Build the shopping list
  status: in_progress
  attempts: 1
  progress:
  - Half of the list is grouped by aisle
  oneshot: false
  resolved_command: scripted-agent '<prompt>'
  started_at: 1799082553.1841938
  last_started_at: 1799082553.1841938
  created_at: 1799082544.003469
  run_time: 0.0
  active_execution_component: runner
  active_execution_started_at: 1799082553.281389
  pid: 19149
  last_heartbeat: 1799082553.375111
- id: 41d141a8
  description: Export to PDF
  status: pending
  attempts: 0
  progress: []
  runner: scripted-agent
  oneshot: false
  created_at: 1799082544.5035136
  run_time: 0.0
- id: fe7201d3
  description: Plan one day
  status: pending
  attempts: 0
  progress: []
  oneshot: false
  created_at: 1799082546.0459733
  run_time: 0.0
  parent: 3e156842
- id: 3d700fb1
  description: Fix a typo
  status: pending
  attempts: 0
  progress: []
  oneshot: true
  created_at: 1799082547.2669735
  run_time: 0.0
- id: d200a8a9
  description: Scale servings
  status: pending
  attempts: 0
  progress: []
  oneshot: false
  hooks:
  - testing
  created_at: 1799082547.7649586
  run_time: 0.0
- id: 3e156842
  description: Plan a week
  status: superseded
  attempts: 0
  progress: []
  oneshot: false
  superseded_at: 1799082546.61968
  superseded_reason: Split by day
  created_at: 1799082543.464363
  run_time: 0.0
- id: c6492b66
  description: Print recipe cards
  status: cancelled
  attempts: 0
  progress: []
  oneshot: false
  created_at: 1799082542.9808102
  run_time: 0.0
config:
  retries: 3
  runner: scripted-agent
  time_limit: 45
  hooks:
  - roadmap
