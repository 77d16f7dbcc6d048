import hivenative.kernel.Column;
import hivenative.kernel.SetStore;
import hivenative.kernel.Slice;
import hivenative.kernel.StoredSets;
import hivenative.kernel.StoredSets.Operator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64Bitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** The sizes of stored sets, and the time of their algebra from bytes to bytes, beside Roaring. */
public final class BesideRoaring {
  private static final int MILLION = 1_000_000;
  private static final int ROUNDS = 7;
  private static final SplittableRandom RANDOM = new SplittableRandom(1);
  private static final StoredSets SETS = new StoredSets();

  private BesideRoaring() {}

  /** Prints two Markdown tables. */
  public static void main(String[] arguments) throws Exception {
    System.out.println("| Keys | Ours, bytes | Roaring, bytes | Ours / Roaring | Bytes a key |");
    System.out.println("|---|---|---|---|---|");
    size("1 to 10 million", LongStream.rangeClosed(1, 10 * MILLION).toArray());
    size("2 million draws below 2^21", draw(2 * MILLION, 21));
    size("1 million draws below 2^25", draw(MILLION, 25));
    size("1 million draws of 32 bits", draw(MILLION, 32));
    size("200,000 draws of 40 bits", draw(MILLION / 5, 40));
    size("200,000 draws of 64 bits", draw(MILLION / 5, 64));
    addresses();
    System.out.println();
    System.out.println(
        "| Two sets of 200,000 keys, half shared | Ours, ms | Roaring64NavigableMap, ms"
            + " | Roaring64Bitmap, ms | Roaring's best / ours |");
    System.out.println("|---|---|---|---|---|");
    for (int bits : new int[] {64, 40, 33}) {
      algebra(bits, MILLION / 5);
    }
  }

  private static long[] draw(int count, int bits) {
    return RANDOM.longs(count).map(word -> word >>> (Long.SIZE - bits)).toArray();
  }

  private static byte[] stored(long[] keys, boolean asAddresses) {
    Column[] batch = {new Column(asAddresses)};
    int[] firstSet = new int[Column.CAPACITY];
    List<Slice> parts = new ArrayList<>();
    try (SetStore store = new SetStore()) {
      for (int first = 0; first < keys.length; first += Column.CAPACITY) {
        int rows = Math.min(Column.CAPACITY, keys.length - first);
        batch[0].clear();
        for (int row = 0; row < rows; row++) {
          long key = keys[first + row];
          if (asAddresses) {
            byte[] text =
                ascii(
                    (key >> 24)
                        + "."
                        + (key >> 16 & 255)
                        + "."
                        + (key >> 8 & 255)
                        + "."
                        + (key & 255));
            batch[0].setBytes(row, text, 0, text.length);
          } else {
            batch[0].setLong(row, key);
          }
        }
        store.addKeys(batch, rows, firstSet);
      }
      SETS.build(store, 0, ascii(asAddresses ? "string" : "int"), set -> parts.add(Slice.of(set)));
    }
    return SETS.combine(Operator.OR, parts);
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static void size(String name, long[] keys) throws IOException {
    long theirs;
    if (Arrays.stream(keys).allMatch(key -> key >>> Integer.SIZE == 0)) {
      RoaringBitmap bitmap =
          RoaringBitmap.bitmapOfUnordered(Arrays.stream(keys).mapToInt(key -> (int) key).toArray());
      bitmap.runOptimize();
      theirs = bitmap.serializedSizeInBytes();
    } else {
      theirs = Math.min(portable(keys).length, trie(keys).length);
    }
    byte[] ours = stored(keys, false);
    System.out.printf(
        "| %s | %,d | %,d | %.2f%s | %.2f |%n",
        name,
        ours.length,
        theirs,
        ours.length / (double) theirs,
        verdict(ours.length <= 1.1 * theirs + 32),
        bytesPerKey(ours));
  }

  private static void addresses() {
    byte[] ours = stored(draw(10 * MILLION, 32), true);
    System.out.printf(
        "| 10 million draws of IPv4 text | %,d | | | %.2f%s |%n",
        ours.length, bytesPerKey(ours), verdict(bytesPerKey(ours) <= 3));
  }

  private static double bytesPerKey(byte[] set) {
    return set.length / (double) SETS.count(Slice.of(set));
  }

  private static String verdict(boolean met) {
    return met ? "" : " MISSED";
  }

  private static void algebra(int bits, int count) throws Exception {
    long[] keys = draw(count * 3 / 2, bits);
    long[] a = Arrays.copyOf(keys, count);
    long[] b = Arrays.copyOfRange(keys, count / 2, keys.length);
    List<Slice> ours = List.of(Slice.of(stored(a, false)), Slice.of(stored(b, false)));
    byte[][] maps = {portable(a), portable(b)};
    byte[][] tries = {trie(a), trie(b)};
    for (Operator operator : List.of(Operator.OR, Operator.AND)) {
      boolean unites = operator == Operator.OR;
      byte[] result = SETS.combine(operator, ours);
      if (!Arrays.equals(result, SETS.convert(Slice.of(combineMaps(maps, unites)), false, true))
          || SETS.count(Slice.of(result))
              != trieOf(combineTries(tries, unites)).getLongCardinality()) {
        throw new IllegalStateException("the answers differ");
      }
      double[] millis =
          bestOf(
              List.of(
                  () -> SETS.combine(operator, ours),
                  () -> combineMaps(maps, unites),
                  () -> combineTries(tries, unites)));
      double ratio = Math.min(millis[1], millis[2]) / millis[0];
      System.out.printf(
          "| %s, %d bits | %.1f | %.1f | %.1f | %.1f%s |%n",
          unites ? "Union" : "Intersection",
          bits,
          millis[0],
          millis[1],
          millis[2],
          ratio,
          verdict(ratio >= 2));
    }
  }

  private static double[] bestOf(List<Callable<byte[]>> sides) throws Exception {
    double[] millis = new double[sides.size()];
    Arrays.fill(millis, Double.POSITIVE_INFINITY);
    for (int turn = 0; turn < ROUNDS * millis.length; turn++) {
      int side = turn % millis.length;
      long started = System.nanoTime();
      sides.get(side).call();
      millis[side] = Math.min(millis[side], (System.nanoTime() - started) / 1e6);
    }
    return millis;
  }

  private static byte[] portable(long[] keys) throws IOException {
    Roaring64NavigableMap map = new Roaring64NavigableMap(false, false);
    map.add(keys);
    map.runOptimize();
    return bytesOf(map);
  }

  private static byte[] combineMaps(byte[][] operands, boolean unites) throws IOException {
    Roaring64NavigableMap[] maps = new Roaring64NavigableMap[2];
    for (int i = 0; i < maps.length; i++) {
      maps[i] = new Roaring64NavigableMap(false, false);
      maps[i].deserializePortable(new DataInputStream(new ByteArrayInputStream(operands[i])));
    }
    if (unites) {
      maps[0].or(maps[1]);
    } else {
      maps[0].and(maps[1]);
    }
    return bytesOf(maps[0]);
  }

  private static byte[] bytesOf(Roaring64NavigableMap map) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    map.serializePortable(new DataOutputStream(bytes));
    return bytes.toByteArray();
  }

  private static byte[] trie(long[] keys) throws IOException {
    Roaring64Bitmap trie = Roaring64Bitmap.bitmapOf(keys);
    trie.runOptimize();
    return bytesOf(trie);
  }

  private static Roaring64Bitmap trieOf(byte[] bytes) throws IOException {
    Roaring64Bitmap trie = new Roaring64Bitmap();
    trie.deserialize(ByteBuffer.wrap(bytes));
    return trie;
  }

  private static byte[] combineTries(byte[][] operands, boolean unites) throws IOException {
    Roaring64Bitmap trie = trieOf(operands[0]);
    if (unites) {
      trie.or(trieOf(operands[1]));
    } else {
      trie.and(trieOf(operands[1]));
    }
    return bytesOf(trie);
  }

  private static byte[] bytesOf(Roaring64Bitmap trie) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate((int) trie.serializedSizeInBytes());
    trie.serialize(bytes);
    return bytes.array();
  }
}
