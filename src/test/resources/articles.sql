CREATE EXTENSION vector;
CREATE TABLE articles (
  id bigint PRIMARY KEY, title text, embedding vector(384), terms sparsevec(30000),
  tags text[], attributes jsonb, published boolean, updated_at timestamptz);
SELECT setseed(0.5);
INSERT INTO articles
SELECT n, 'article ' || n,
       (SELECT array_agg(random() - 0.5) FROM generate_series(n, n + 383))::vector,
       ('{' || n || ':0.5}/30000')::sparsevec, NULL, NULL, NULL, NULL
FROM generate_series(1, 300) n;
UPDATE articles
SET tags = ARRAY['a', 'b c', 'x,y', 'q"r', 's\t', '', 'NULL', '中文'],
    attributes = '{"a": 1, "b": [1, 2.50]}', published = false,
    updated_at = '2024-03-05 14:07:08.123456+08'
WHERE id = 1;
