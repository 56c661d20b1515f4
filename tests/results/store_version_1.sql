-- A store as version 1 of the schema wrote it. It must always open, so never edit it.
PRAGMA application_id = 1349209198;
PRAGMA user_version = 1;
CREATE TABLE runs (
  number     INTEGER PRIMARY KEY AUTOINCREMENT,
  id         TEXT NOT NULL UNIQUE,
  label      TEXT NOT NULL,
  time       INTEGER NOT NULL,
  git_commit TEXT NOT NULL,
  finished   INTEGER NOT NULL,
  results    INTEGER NOT NULL,
  record     TEXT NOT NULL
);
CREATE INDEX runs_by_label ON runs (label);
CREATE TABLE series (
  number         INTEGER PRIMARY KEY,
  benchmark      TEXT NOT NULL,
  axes_key       TEXT NOT NULL,
  implementation TEXT NOT NULL,
  mode           TEXT NOT NULL,
  device         TEXT NOT NULL,
  axes           TEXT NOT NULL,
  UNIQUE (benchmark, axes_key, implementation, mode, device)
);
CREATE TABLE results (
  run      INTEGER NOT NULL REFERENCES runs,
  position INTEGER NOT NULL,
  record   TEXT NOT NULL,
  PRIMARY KEY (run, position)
);
CREATE TABLE figures (
  series          INTEGER NOT NULL REFERENCES series,
  time            INTEGER NOT NULL,
  run             INTEGER NOT NULL REFERENCES runs,
  position        INTEGER NOT NULL,
  device_id       TEXT NOT NULL,
  seconds         REAL NOT NULL,
  rate            REAL NOT NULL,
  unit            TEXT NOT NULL,
  lower_is_better INTEGER NOT NULL,
  verified        INTEGER NOT NULL,
  error           REAL NOT NULL,
  cpu_wait        REAL NOT NULL,
  PRIMARY KEY (series, time, run, position)
) WITHOUT ROWID;
CREATE UNIQUE INDEX figures_by_run ON figures (run, position);
INSERT INTO runs VALUES (1, '7d5f0c52-3c1e-4f0b-9a57-0e6f3b1c2d44', 'first', 1577836800, '', 1, 1,
'{"id":"7d5f0c52-3c1e-4f0b-9a57-0e6f3b1c2d44","label":"first","started":"2020-01-01T00:00:00Z",
"peakline":"0.1.0","commit":"","annotations":{},"system":{"host":"a host"},
"devices":[{"id":"cuda:0","name":"A GPU","kind":"gpu","annotations":{"price":30000}}],"results":[]}');
INSERT INTO series VALUES (1, 'scan', 'elements=9:268435456;type=3:i32;', 'peakline', '', 'A GPU',
'{"type":"i32","elements":268435456}');
INSERT INTO results VALUES (1, 0,
'{"benchmark":"scan","device":"cuda:0","axes":{"type":"i32","elements":268435456},
"implementation":"peakline","implementation_version":"0.1.0","mode":"cold","role":"own",
"status":"ok","verified":true,"stopped":"samples",
"seconds":{"median":0.5,"mean":0.5833333333333334,"ci_low":0.25,"ci_high":1.0,"samples":[0.25,0.5,1.0]},
"rate":{"value":536870912.0,"unit":"items/s"},"counters":{}}');
INSERT INTO figures VALUES (1, 1577836800, 1, 0, 'cuda:0', 0.5, 536870912.0, 'items/s', 0, 1, 0.75, 0.0);
