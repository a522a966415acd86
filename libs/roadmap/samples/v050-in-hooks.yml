goal: |-
  # Recipe box

  A command line tool in Go.

  - Units: metric inside
  - No network access
tasks:
- id: 387353dc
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
  resolved_command: scripted-agent '<prompt>'
  completed_at: 1799082549.3393319
  started_at: 1799082547.76576
  created_at: 1799082541.4052413
  run_time: 1.5735094547271729
  execution_times:
    runner: 1.274921730999722
    hook:readability: 0.026880143999733264
    hook:testing: 0.026621600999988004
    hook:ux: 0.031145808000019315
    hook:roadmap: 0.024054996000359097
- id: 3db66905
  description: "\xDCbersetze die Men\xFCs \u2014 \u732E\u7ACB, \U0001F372\nZweite Zeile"
  status: completed
  attempts: 1
  progress:
  - "\u5B8C\u4E86 \U0001F372"
  resolved_command: scripted-agent '<prompt>'
  completed_at: 1799082550.879253
  started_at: 1799082549.7476947
  created_at: 1799082542.0069933
  run_time: 1.1315131187438965
  execution_times:
    runner: 0.7087311730001602
    hook:readability: 0.02711925199992038
    hook:testing: 0.03229310599999735
    hook:ux: 0.06002816000000166
    hook:roadmap: 0.03079253699979745
- id: c930b002
  description: Add a barcode scanner
  status: failed
  attempts: 1
  progress:
  - 'Stuck: there is no camera here'
  resolved_command: scripted-agent '<prompt>'
  completed_at: 1799082551.9451792
  started_at: 1799082551.1173434
  created_at: 1799082542.2800975
  run_time: 0.8277981281280518
  execution_times:
    runner: 0.642610459000025
    hook:roadmap: 0.037536690999786515
- id: f63c36e0
  description: Plan a week
  status: superseded
  attempts: 0
  progress: []
  superseded_at: 1799082546.1798065
  superseded_reason: Split by day
  created_at: 1799082543.234394
  run_time: 0.0
- id: ab59aea0
  description: Build the shopping list
  status: in_progress
  attempts: 1
  progress:
  - Half of the list is grouped by aisle
  resolved_command: scripted-agent '<prompt>'
  started_at: 1799082552.164113
  last_started_at: 1799082552.9432569
  created_at: 1799082543.7531254
  run_time: 0.779080867767334
  execution_times:
    runner: 0.8143291189999218
    hook:readability: 0.024909635999847524
    hook:testing: 0.02968680799995127
    hook:ux: 0.054110153000237915
  pid: 19137
  last_heartbeat: 1799082553.2534225
  requested_status: completed
- id: 0e08dc49
  description: Export to PDF
  status: pending
  attempts: 0
  progress: []
  runner: scripted-agent
  created_at: 1799082544.2803788
  run_time: 0.0
- id: 49bb74e7
  description: Plan one day
  status: pending
  attempts: 0
  progress: []
  created_at: 1799082545.695319
  run_time: 0.0
  parent: f63c36e0
- id: 8cd46eae
  description: Print recipe cards
  status: cancelled
  attempts: 0
  progress: []
  created_at: 1799082542.6744165
  run_time: 0.0
config:
  retries: 3
  runner: scripted-agent
  time_limit: 45
