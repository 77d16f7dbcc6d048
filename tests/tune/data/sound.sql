-- Sound reporting queries on the large shop. None may draw a warning.
SELECT count(*), sum(amount) FROM orders WHERE dt = '2024-01-01';
SELECT dt, sum(amount) FROM orders WHERE dt BETWEEN '2024-01-01' AND '2024-01-02' GROUP BY dt ORDER BY dt;
SELECT dt, sum(amount) FROM orders WHERE dt >= '2023-12-01' GROUP BY dt;
SELECT * FROM orders LIMIT 10;
SELECT * FROM profiles LIMIT 5;
SELECT id, a1 FROM (SELECT * FROM profiles) p WHERE a1 > 5;
SELECT count(*) FROM profiles WHERE a1 * 2 > a2;
SELECT customer_id, sum(amount) AS spent FROM first_day GROUP BY customer_id ORDER BY spent DESC LIMIT 100;
SELECT c.city, sum(o.amount) FROM orders o JOIN customers c ON o.customer_id = c.id WHERE o.dt = '2024-01-02' GROUP BY c.city;
SELECT i.title, c.name FROM orders o JOIN items i ON o.item_id = i.id JOIN customers c ON c.id = o.customer_id WHERE o.dt = '2024-01-02';
SELECT i.title, c.name FROM orders o JOIN items i JOIN customers c ON o.item_id = i.id AND c.id = o.customer_id WHERE o.dt = '2024-01-02';
SELECT i.title FROM orders o, items i WHERE o.item_id = i.id AND o.dt = '2024-01-03';
SELECT c.name, o.amount FROM customers c LEFT JOIN orders o ON c.id = o.customer_id AND o.dt = '2024-01-01';
SELECT c.name FROM customers c LEFT JOIN (SELECT * FROM orders WHERE dt = '2024-01-01') o ON c.id = o.customer_id WHERE o.dt IS NULL;
SELECT o.id, c.name FROM orders o LEFT JOIN customers c ON c.id = o.customer_id WHERE o.dt = '2024-01-01';
SELECT a.customer_id, b.customer_id FROM (SELECT DISTINCT customer_id FROM orders WHERE dt = '2024-01-01') a
  FULL JOIN (SELECT DISTINCT customer_id FROM orders WHERE dt = '2024-01-02') b ON a.customer_id = b.customer_id;
SELECT name FROM customers c LEFT SEMI JOIN first_day o ON c.id = o.customer_id;
SELECT name FROM customers WHERE id IN (SELECT customer_id FROM first_day);
SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM first_day);
SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.dt = '2024-01-01');
SELECT o.id, o.amount / t.total FROM first_day o CROSS JOIN (SELECT sum(amount) AS total FROM first_day) t;
SELECT c.city, i.title FROM customers c CROSS JOIN items i;
SELECT id, sum(amount) OVER (PARTITION BY customer_id ORDER BY ts) FROM first_day;
SELECT id, lag(ts) OVER (PARTITION BY customer_id ORDER BY ts), row_number() OVER (PARTITION BY customer_id ORDER BY ts) FROM first_day;
SELECT * FROM (SELECT id, rank() OVER (PARTITION BY customer_id ORDER BY amount DESC) AS r FROM first_day) t WHERE r <= 3;
SELECT * FROM (SELECT title, row_number() OVER (ORDER BY price DESC) AS rn FROM items) t WHERE rn <= 3;
SELECT id FROM orders WHERE dt = '2024-01-01' UNION ALL SELECT id FROM orders WHERE dt = '2024-01-02';
SELECT customer_id FROM first_day UNION SELECT id FROM customers;
SELECT item_id, count(*) FROM clicks GROUP BY item_id;
SELECT count(DISTINCT user_id) FROM clicks;
SELECT customer_id, count(DISTINCT item_id) FROM first_day GROUP BY customer_id;
SELECT k.ts FROM clicks k JOIN customers c ON k.item_id = c.id;
SELECT k.ts, i.title FROM clicks k LEFT JOIN items i ON k.item_id = i.id;
SELECT concat(name, '#', code), concat_ws('/', name, city), concat(name, coalesce(city, '')) FROM customers;
SELECT coalesce(concat(name, city), name), CASE WHEN city IS NULL THEN name ELSE concat(name, city) END FROM customers;
SELECT concat(name, city) FROM customers WHERE city IS NOT NULL;
SELECT c.name FROM customers c JOIN items i ON CAST(c.code AS BIGINT) = i.id;
SELECT title, price FROM items ORDER BY price;
SELECT id, ts FROM orders WHERE dt = '2024-01-01' AND customer_id = 1 ORDER BY ts;
SELECT customer_id, ts FROM first_day DISTRIBUTE BY customer_id SORT BY ts;
SELECT customer_id, item_id, sum(amount) FROM first_day GROUP BY customer_id, item_id WITH ROLLUP;
SELECT word, count(*) FROM items LATERAL VIEW explode(split(title, ' ')) w AS word GROUP BY word;
WITH spend AS (SELECT customer_id, sum(amount) AS total FROM first_day GROUP BY customer_id)
SELECT c.name, s.total FROM spend s JOIN customers c ON c.id = s.customer_id WHERE s.total > 100;
INSERT OVERWRITE TABLE totals PARTITION (dt = 'x') SELECT city, count(*) FROM customers GROUP BY city;
INSERT INTO totals PARTITION (dt) SELECT 'all', sum(amount), dt FROM orders WHERE dt > '2024-01-01' GROUP BY dt;
FROM first_day
INSERT OVERWRITE TABLE totals PARTITION (dt = 'y') SELECT 'sum', sum(amount)
INSERT OVERWRITE TABLE totals PARTITION (dt = 'z') SELECT 'max', max(amount);
INSERT INTO items VALUES (6, 'box', 1);
CREATE TABLE big_spenders AS SELECT customer_id FROM first_day GROUP BY customer_id HAVING sum(amount) > 100;
-- Hive plans what follows only with its cost-based optimizer.
SELECT id FROM first_day WHERE amount > (SELECT avg(amount) FROM first_day);
SELECT name FROM customers WHERE id = (SELECT id FROM items WHERE title = 'pen');
SELECT sum(amount) FROM orders WHERE dt = (SELECT max(dt) FROM orders);
SELECT customer_id FROM first_day INTERSECT SELECT id FROM customers;
