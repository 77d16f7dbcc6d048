CREATE TEMPORARY FUNCTION native_version AS 'hivenative.Version';
CREATE TEMPORARY FUNCTION native_distinct_count AS 'hivenative.DistinctCount';
CREATE TEMPORARY FUNCTION native_bucket AS 'hivenative.Bucket';
