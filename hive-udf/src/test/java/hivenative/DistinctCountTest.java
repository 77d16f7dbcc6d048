package hivenative;

import static hivenative.Aggregates.LONGS;
import static hivenative.Aggregates.PARTIALS;
import static hivenative.Aggregates.bufferOf;
import static hivenative.Aggregates.count;
import static hivenative.Aggregates.countOf;
import static hivenative.Aggregates.evaluator;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hivenative.kernel.KernelException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
class DistinctCountTest {
  private static final ObjectInspector TEXTS =
      PrimitiveObjectInspectorFactory.writableStringObjectInspector;

  private static Object partialOf(Mode mode, ObjectInspector input, Object... values)
      throws HiveException {
    GenericUDAFEvaluator evaluator = evaluator(mode, input);
    return evaluator.terminatePartial(bufferOf(evaluator, values));
  }

  private static long finalCountOf(Object... partials) throws HiveException {
    GenericUDAFEvaluator evaluator = evaluator(Mode.FINAL, PARTIALS);
    return count(evaluator, bufferOf(evaluator, partials));
  }

  @Test
  void spareBytesOfAReusedWritableAreNotData() throws HiveException {
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, TEXTS);
    GenericUDAFEvaluator.AggregationBuffer buffer = evaluator.getNewAggregationBuffer();
    Text reused = new Text();
    for (String value : Arrays.asList("abcdef", "ab", "ab")) {
      reused.set(new Text(value));
      evaluator.iterate(buffer, new Object[] {reused});
    }
    evaluator.iterate(buffer, new Object[] {new Text("ab")});
    assertEquals(2, count(evaluator, buffer));

    BytesWritable partial = (BytesWritable) partialOf(Mode.PARTIAL1, LONGS, 1L, 2L);
    partial.setCapacity(partial.getLength() + 100);
    assertEquals(2, finalCountOf(partial));
  }

  @Test
  void everyChainOfModesGivesTheCount() throws HiveException {
    Object[] partialsAsKeys = {
      partialOf(Mode.PARTIAL1, LONGS, 5L, 6L, 7L),
      partialOf(Mode.PARTIAL1, LONGS, 8L),
      partialOf(Mode.PARTIAL1, LONGS, 8L)
    };
    for (ObjectInspector input : Arrays.asList(LONGS, PARTIALS)) {
      Object[] values = input == LONGS ? new Object[] {1L, 2L, 2L} : partialsAsKeys;
      Object first = partialOf(Mode.PARTIAL1, input, values);
      assertEquals(2, countOf(input, values));
      assertEquals(2, finalCountOf(first));
      assertEquals(2, finalCountOf(partialOf(Mode.PARTIAL2, PARTIALS, first, first), first));
    }
  }

  @Test
  void nothingAndNullCountAsZero() throws HiveException {
    assertEquals(0, countOf(LONGS));
    assertEquals(0, countOf(LONGS, null, null));
    assertEquals(1, countOf(TEXTS, new Text(""), null));
    assertEquals(0, finalCountOf(null, partialOf(Mode.PARTIAL1, LONGS)));
    assertEquals(1, finalCountOf(null, partialOf(Mode.PARTIAL1, LONGS, 3L), null));
  }

  @Test
  void aBufferMayBeReadBetweenRows() throws HiveException {
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, LONGS);
    GenericUDAFEvaluator.AggregationBuffer buffer = evaluator.getNewAggregationBuffer();
    List<Long> counts = new ArrayList<>();
    for (long value : new long[] {1, 2, 1, 3}) {
      evaluator.iterate(buffer, new Object[] {value});
      counts.add(count(evaluator, buffer));
      assertEquals(counts.get(counts.size() - 1), finalCountOf(evaluator.terminatePartial(buffer)));
    }
    assertEquals(Arrays.asList(1L, 2L, 2L, 3L), counts);
  }

  @Test
  void aBufferMayPassBetweenEvaluatorsAndModes() throws HiveException {
    GenericUDAFEvaluator first = evaluator(Mode.PARTIAL1, LONGS);
    GenericUDAFEvaluator second = evaluator(Mode.FINAL, PARTIALS);
    GenericUDAFEvaluator.AggregationBuffer buffer = bufferOf(first, 1L, 2L);
    second.merge(buffer, partialOf(Mode.PARTIAL1, LONGS, 2L, 3L));
    assertEquals(3, finalCountOf(first.terminatePartial(buffer)));
    first.iterate(buffer, new Object[] {4L});
    assertEquals(4, count(second, buffer));
  }

  @Test
  void anyOrderOfCallsAgreesWithAPlainSet() throws HiveException {
    Random random = new Random(1);
    GenericUDAFEvaluator[] evaluators = {
      evaluator(Mode.PARTIAL1, LONGS), evaluator(Mode.COMPLETE, LONGS)
    };
    List<GenericUDAFEvaluator.AggregationBuffer> buffers = new ArrayList<>();
    List<Set<Long>> models = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      buffers.add(evaluators[0].getNewAggregationBuffer());
      models.add(new HashSet<>());
    }
    for (int step = 0; step < 200_000; step++) {
      int i = random.nextInt(buffers.size());
      GenericUDAFEvaluator evaluator = evaluators[random.nextInt(20) == 0 ? 1 : 0];
      int action = random.nextInt(100);
      if (action == 0) {
        assertEquals(models.get(i).size(), count(evaluator, buffers.get(i)));
      } else if (action == 1) {
        int from = random.nextInt(buffers.size());
        evaluator.merge(buffers.get(i), evaluator.terminatePartial(buffers.get(from)));
        models.get(i).addAll(models.get(from));
      } else if (action < 4) {
        if (action == 2) {
          evaluator.reset(buffers.get(i));
        } else {
          buffers.set(i, evaluator.getNewAggregationBuffer());
        }
        models.get(i).clear();
      } else {
        long value = (long) random.nextInt(300) << (random.nextBoolean() ? 0 : 40);
        evaluator.iterate(buffers.get(i), new Object[] {value});
        models.get(i).add(value);
      }
      if (step % 50_000 == 0) {
        System.gc();
      }
    }
  }

  @Test
  void aLargePartialOfLongKeysMerges() throws HiveException {
    Object[] values = new Object[40];
    for (int i = 0; i < values.length; i++) {
      values[i] = new Text(String.join("", Collections.nCopies(200_000, "k" + i % 30)));
    }
    Object partial = partialOf(Mode.PARTIAL1, TEXTS, values);
    assertEquals(30, finalCountOf(partial, partial));
  }

  @Test
  void aKeyPastTheLimitIsRefused() throws HiveException {
    assertEquals(1, countOf(TEXTS, new Text(new byte[16 << 20])));
    Text tooLong = new Text(new byte[(16 << 20) + 1]);
    KernelException refusal = assertThrows(KernelException.class, () -> countOf(TEXTS, tooLong));
    assertTrue(refusal.getMessage().contains("limit of 16 MiB"), refusal.getMessage());
  }

  @Test
  void aDamagedPartialIsAnException() {
    BytesWritable damaged = new BytesWritable(new byte[] {(byte) 0xd1, 8, 1, 0, 1});
    KernelException refusal = assertThrows(KernelException.class, () -> finalCountOf(damaged));
    assertTrue(refusal.getMessage().contains("damaged"), refusal.getMessage());
  }

  @Test
  void anEvaluatorInUseIsRestoredInANewJvm(@TempDir Path folder) throws Exception {
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, LONGS);
    assertEquals(1, count(evaluator, bufferOf(evaluator, 9L)));
    Path plan = folder.resolve("plan");
    try (OutputStream out = Files.newOutputStream(plan)) {
      SerializationUtilities.serializePlan(new ArrayList<>(Collections.singleton(evaluator)), out);
    }
    List<String> opens = new ArrayList<>();
    for (String name : Arrays.asList("lang", "net", "nio", "util", "util.concurrent.atomic")) {
      opens.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED");
    }
    String output = Jvm.run(Collections.emptyList(), opens, Restore.class, plan.toString());
    assertTrue(output.contains("count=2"), output);
  }

  static final class Restore {
    public static void main(String[] arguments) throws Exception {
      try (InputStream in = Files.newInputStream(Paths.get(arguments[0]))) {
        GenericUDAFEvaluator evaluator =
            (GenericUDAFEvaluator)
                SerializationUtilities.deserializePlan(in, ArrayList.class).get(0);
        evaluator.init(Mode.COMPLETE, new ObjectInspector[] {LONGS});
        System.out.println("count=" + count(evaluator, bufferOf(evaluator, 1L, 1L, 2L)));
      }
    }
  }
}
