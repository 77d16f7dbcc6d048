-- Every type, at the values where the text of one client could differ from another's.
CREATE TABLE every_type STORED AS ORC AS
SELECT n, flag, CAST(i % 128 AS TINYINT) AS i8, CAST(i % 32768 AS SMALLINT) AS i16,
       CAST(i % 2147483648 AS INT) AS i32, i AS i64, CAST(approx AS FLOAT) AS f32,
       CAST(approx AS DOUBLE) AS f64, CAST(exact AS DECIMAL(38,10)) AS wide,
       CAST(exact AS DECIMAL(12,2)) AS money, text, CAST(text AS VARCHAR(30)) AS bounded,
       CAST(text AS CHAR(12)) AS padded, CAST(text AS BINARY) AS bytes,
       CAST(substr(moment, 1, 10) AS DATE) AS d, CAST(moment AS TIMESTAMP) AS ts,
       array(text, NULL) AS list, map('k', i) AS dictionary,
       named_struct('a', approx, 'b', array(1, 2)) AS record, create_union(n % 2, n, text) AS choice
FROM (SELECT stack(9,
  1, true, 1L, '1.5', '1.5', 'plain', '2024-01-02 03:04:05',
  2, false, -9223372036854775807L, '-0.0', '0', 'say "hi", it\'s', '1999-12-31 23:59:59.123456789',
  3, true, 9223372036854775807L, '1e7', '0.0000001234', 'two\nlines\ttab\r', '1970-01-01 00:00:00.5',
  4, false, 0L, '0.001', '-0.0000000001', '中文，数据😀', '2100-02-28 12:00:00.010',
  5, true, -1L, '1.2345e-4', '-12345678.9', '', '1900-01-01 00:00:00',
  6, false, 42L, 'NaN', '0.000001', 'NULL', '2024-02-29 00:00:00',
  7, true, 7L, '-Infinity', '100', ' a\\b\000c ', '2024-02-29 00:00:01',
  8, true, 8L, '0.30000000000000004', '9999999999.99', 'a|b', '2024-02-29 00:00:01',
  9, CAST(NULL AS BOOLEAN), CAST(NULL AS BIGINT), CAST(NULL AS STRING), CAST(NULL AS STRING),
     CAST(NULL AS STRING), CAST(NULL AS STRING))
  AS (n, flag, i, approx, exact, text, moment)) seeds;
