package hivenative.sets;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hivenative.SetOf;
import hivenative.kernel.KernelException;
import hivenative.kernel.Slice;
import hivenative.kernel.StoredSets;
import hivenative.kernel.StoredSets.Operator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BytesWritable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
class StoredSetsTest {
  private final Workbench bench = new Workbench();
  private final StoredSets sets = bench.kernel();

  @AfterEach
  void close() {
    bench.close();
    System.clearProperty("hivenative.memory.mb");
  }

  private static byte[] setOf(long... keys) throws Exception {
    TypeInfo[] types = {TypeInfoFactory.longTypeInfo};
    try (GenericUDAFEvaluator evaluator = new SetOf().getEvaluator(types)) {
      evaluator.init(
          Mode.COMPLETE,
          new ObjectInspector[] {PrimitiveObjectInspectorFactory.javaLongObjectInspector});
      GenericUDAFEvaluator.AggregationBuffer buffer = evaluator.getNewAggregationBuffer();
      for (long key : keys) {
        evaluator.iterate(buffer, new Object[] {key});
      }
      return ((BytesWritable) evaluator.terminate(buffer)).copyBytes();
    }
  }

  /** Stretches that become arrays, bitmaps and runs. The larger seeds give several parts. */
  private static long[] keys(int seed, int bits) {
    Random random = new Random(seed);
    LongStream.Builder keys = LongStream.builder();
    long mask = -1L >>> (Long.SIZE - bits);
    for (int stretch = 0; stretch < seed; stretch++) {
      long key = random.nextBoolean() ? random.nextLong() : -random.nextInt(1 << 22);
      int step = new int[] {1, 3, 40, 100_000}[random.nextInt(4)];
      for (int left = random.nextInt(30_000); left >= 0; left--) {
        key += 1 + random.nextInt(step);
        keys.add(key & mask);
      }
    }
    return keys.build().toArray();
  }

  @Test
  void roaringAndWeReadEachOthers32BitBitmaps() throws Exception {
    for (int seed = 0; seed < 20; seed++) {
      long[] keys = keys(seed, 32);
      Slice ours = Slice.of(setOf(keys));
      RoaringBitmap theirs = new RoaringBitmap();
      Arrays.stream(keys).forEach(key -> theirs.add((int) key));
      for (int pass = 0; pass < 2; pass++, theirs.runOptimize()) {
        ByteBuffer bytes = ByteBuffer.allocate(theirs.serializedSizeInBytes());
        theirs.serialize(bytes);
        assertArrayEquals(ours.copy(), sets.convert(Slice.of(bytes.array()), false, false));
      }
      RoaringBitmap read = new RoaringBitmap();
      read.deserialize(ByteBuffer.wrap(sets.convert(ours, true, false)));
      assertArrayEquals(theirs.toArray(), read.toArray());
      assertTrue(ours.length() <= 1.1 * theirs.serializedSizeInBytes() + 32);
    }
  }

  @Test
  void roaringAndWeReadEachOthers64BitBitmaps() throws Exception {
    for (int seed = 0; seed < 20; seed++) {
      long[] keys = keys(seed, 64);
      Slice ours = Slice.of(setOf(keys));
      Roaring64NavigableMap theirs = new Roaring64NavigableMap();
      theirs.add(keys);
      for (int pass = 0; pass < 2; pass++, theirs.runOptimize()) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        theirs.serializePortable(new DataOutputStream(bytes));
        assertArrayEquals(ours.copy(), sets.convert(Slice.of(bytes.toByteArray()), false, true));
      }
      Roaring64NavigableMap read = new Roaring64NavigableMap();
      byte[] written = sets.convert(ours, true, true);
      read.deserializePortable(new DataInputStream(new ByteArrayInputStream(written)));
      assertArrayEquals(theirs.toArray(), read.toArray());
    }
  }

  @Test
  void everyValueOf32BitsIsCombinedWithoutBeingListed() throws Exception {
    RoaringBitmap all = RoaringBitmap.bitmapOfRange(0, 1L << 32);
    ByteBuffer bytes = ByteBuffer.allocate(all.serializedSizeInBytes());
    all.serialize(bytes);
    Slice full = Slice.of(sets.convert(Slice.of(bytes.array()), false, false));
    byte[] rest = sets.combine(Operator.AND_NOT, Arrays.asList(full, Slice.of(setOf(7, -7))));
    assertEquals((1L << 32) - 1, sets.count(Slice.of(rest)));
  }

  @Test
  void pilesPastTheirAllowanceWaitOnDiskAndCanBeAddedToAfterAResult() throws Exception {
    long[] keys = new Random(1).longs(1100 * 400).toArray();
    Slice[] parts = new Slice[1100];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = Slice.of(setOf(Arrays.copyOfRange(keys, 400 * i, 400 * (i + 1))));
    }
    System.setProperty("hivenative.memory.mb", "1");
    SetPile whole = new SetPile();
    SetPile running = new SetPile();
    for (int i = 0; i < parts.length; i++) {
      whole.add(bench, Operator.OR, parts[i]);
      running.add(bench, Operator.OR, parts[i]);
      assertTrue(whole.estimate() < 1_100_000);
      if (i % 333 == 0) {
        assertEquals(400L * (i + 1), sets.count(Slice.of(running.result())));
      }
    }
    assertFalse(bench.hold(Slice.of(new byte[1 << 20]), false).isOnHeap());
    assertArrayEquals(setOf(keys), whole.result());
    assertArrayEquals(whole.result(), running.result());
  }

  @Test
  void aFailedCallLeavesTheKernelUsable() throws Exception {
    long[] keys = LongStream.rangeClosed(0, 300_000).map(key -> key * 14_317).toArray();
    Slice set = Slice.of(setOf(keys));
    KernelException refusal =
        assertThrows(KernelException.class, () -> sets.convert(set, true, false));
    assertTrue(refusal.getMessage().contains("roaring32 cannot hold the key 4294971147"));
    assertArrayEquals(set.copy(), sets.combine(Operator.AND, Arrays.asList(set, set)));
  }
}
