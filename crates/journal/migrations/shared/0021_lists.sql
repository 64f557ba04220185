-- So that no list of events or operations has to read through the whole history.
CREATE INDEX deliveries_duplicate ON deliveries (id) WHERE duplicate;
CREATE INDEX events_erased ON events (id) WHERE erased;
CREATE INDEX operations_by_evidence ON operations (LOWER(SUBSTR(evidence, 1, 100))) WHERE evidence IS NOT NULL;
