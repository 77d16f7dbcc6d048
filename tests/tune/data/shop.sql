-- A small shop. The tests plan against it, and run the advised fixes on its rows.
CREATE DATABASE shop;
USE shop;

CREATE TABLE customers (id BIGINT, code STRING, name STRING, city STRING) STORED AS ORC;
INSERT INTO customers VALUES
  (1, '1', 'Ann', 'Oslo'), (2, '2', 'Bo', NULL), (3, '3', '李雷', '北京'),
  (9007199254740992, '9007199254740993', 'Di', 'Oslo');

CREATE TABLE orders (id BIGINT, customer_id BIGINT, item_id BIGINT, amount DECIMAL(10,2), ts BIGINT)
  PARTITIONED BY (dt STRING) STORED AS ORC;
INSERT INTO orders PARTITION (dt)
  SELECT pos, pos % 2 + 1, pos % 5 + 1, pos, 1000 + pos, concat('2024-01-0', pos % 3 + 1)
  FROM (SELECT posexplode(split(space(59), ' '))) numbers;

CREATE TABLE items (id BIGINT, title STRING, price DOUBLE) STORED AS ORC;
INSERT INTO items VALUES (1, 'pen', 1.5), (2, 'ink', 4), (3, 'pad', 2), (4, 'map', 9), (5, 'cup', 3);

-- Half of the clicks have a NULL item, and half have user 0.
CREATE TABLE clicks STORED AS ORC AS
  SELECT CAST(if(pos % 2 = 0, NULL, pos % 5 + 1) AS BIGINT) AS item_id,
         CAST(if(pos % 4 < 2, 0, pos) AS BIGINT) AS user_id,
         CAST(if(pos % 50 = 0, NULL, pos % 40) AS BIGINT) AS session_id, CAST(pos AS BIGINT) AS ts
  FROM (SELECT posexplode(split(space(199), ' '))) numbers;

CREATE TABLE profiles (id BIGINT,
  a1 INT, a2 INT, a3 INT, a4 INT, a5 INT, a6 INT, a7 INT, a8 INT, a9 INT, a10 INT, a11 INT, a12 INT,
  b1 INT, b2 INT, b3 INT, b4 INT, b5 INT, b6 INT, b7 INT, b8 INT, b9 INT, b10 INT, b11 INT, b12 INT,
  c1 INT, c2 INT, c3 INT, c4 INT, c5 INT, c6 INT, c7 INT, c8 INT, c9 INT, c10 INT, c11 INT, c12 INT)
  STORED AS ORC;
INSERT INTO profiles (id, a1) VALUES (1, 10), (2, 20);
CREATE TABLE profiles_copy LIKE profiles;

CREATE TABLE totals (label STRING, total DOUBLE) PARTITIONED BY (dt STRING) STORED AS ORC;
CREATE VIEW first_day AS SELECT * FROM orders WHERE dt = '2024-01-01';

ANALYZE TABLE customers COMPUTE STATISTICS FOR COLUMNS;
ANALYZE TABLE items COMPUTE STATISTICS FOR COLUMNS;
ANALYZE TABLE clicks COMPUTE STATISTICS FOR COLUMNS;
