package hivenative;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hivenative.kernel.KernelException;
import hivenative.topn.Ties;
import hivenative.topn.TopNEvaluator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

/** The life of native_top_n's buffers, in ways that a query cannot be made to show. */
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
class TopNTest {
  private static GenericUDAFEvaluator evaluator(Mode mode, int n, Ties ties) throws HiveException {
    GenericUDAFEvaluator evaluator =
        new TopNEvaluator(TypeInfoFactory.stringTypeInfo, n, "asc", ties);
    evaluator.init(
        mode,
        new ObjectInspector[] {
          mode == Mode.PARTIAL1 || mode == Mode.COMPLETE
              ? PrimitiveObjectInspectorFactory.writableStringObjectInspector
              : PrimitiveObjectInspectorFactory.writableBinaryObjectInspector
        });
    return evaluator;
  }

  /** Hive reuses one object for all rows. */
  private static GenericUDAFEvaluator.AggregationBuffer bufferOf(
      GenericUDAFEvaluator evaluator, String... values) throws HiveException {
    GenericUDAFEvaluator.AggregationBuffer buffer = evaluator.getNewAggregationBuffer();
    Text reused = new Text();
    for (String value : values) {
      reused.set(value);
      evaluator.iterate(buffer, new Object[] {reused});
    }
    reused.set("overwritten");
    return buffer;
  }

  /** A thread's budget is read when it first needs one. */
  private static <T> T withOneMegabyte(Callable<T> work) throws Exception {
    System.setProperty("hivenative.memory.mb", "1");
    try {
      FutureTask<T> task = new FutureTask<>(work);
      new Thread(task).start();
      return task.get();
    } finally {
      System.clearProperty("hivenative.memory.mb");
    }
  }

  @Test
  void valuesSurviveTheirInput() throws HiveException {
    GenericUDAFEvaluator complete = evaluator(Mode.COMPLETE, 3, Ties.ROW_NUMBER);
    assertEquals(
        "[ab, ab, abcdef]", complete.terminate(bufferOf(complete, "abcdef", "ab", "z", "ab")) + "");
  }

  @Test
  void passesThroughEveryStage() throws HiveException {
    GenericUDAFEvaluator first = evaluator(Mode.PARTIAL1, 2, Ties.RANK);
    GenericUDAFEvaluator middle = evaluator(Mode.PARTIAL2, 2, Ties.RANK);
    GenericUDAFEvaluator last = evaluator(Mode.FINAL, 2, Ties.RANK);
    GenericUDAFEvaluator.AggregationBuffer merged = middle.getNewAggregationBuffer();
    middle.merge(merged, first.terminatePartial(bufferOf(first, "c", "b", "d")));
    middle.merge(merged, null);
    middle.merge(merged, first.terminatePartial(bufferOf(first)));
    middle.merge(merged, first.terminatePartial(bufferOf(first, "a", "b")));
    GenericUDAFEvaluator.AggregationBuffer result = last.getNewAggregationBuffer();
    last.merge(result, middle.terminatePartial(merged));
    assertEquals("[a, b, b]", last.terminate(result) + "");
    last.reset(result);
    assertEquals("[]", last.terminate(result) + "");
  }

  @Test
  void anotherEvaluatorTakesOverABuffer() throws HiveException {
    GenericUDAFEvaluator first = evaluator(Mode.PARTIAL1, 3, Ties.ROW_NUMBER);
    GenericUDAFEvaluator last = evaluator(Mode.FINAL, 3, Ties.ROW_NUMBER);
    GenericUDAFEvaluator.AggregationBuffer buffer = bufferOf(first, "d", "b");
    last.merge(buffer, first.terminatePartial(bufferOf(first, "c", "e")));
    assertEquals("[b, c, d]", last.terminate(buffer) + "");
    first.iterate(buffer, new Object[] {new Text("a")});
    assertEquals("[a, b, c]", last.terminate(buffer) + "");
  }

  @Test
  void refusesADamagedPartial() throws HiveException {
    GenericUDAFEvaluator last = evaluator(Mode.FINAL, 1, Ties.ROW_NUMBER);
    GenericUDAFEvaluator.AggregationBuffer buffer = last.getNewAggregationBuffer();
    last.merge(buffer, new BytesWritable(new byte[40]));
    assertThrows(KernelException.class, () -> last.terminate(buffer));
  }

  @Test
  void groupsPastTheBudgetMoveToTheHeap() throws Exception {
    withOneMegabyte(
        () -> {
          GenericUDAFEvaluator complete = evaluator(Mode.COMPLETE, 40, Ties.ROW_NUMBER);
          List<GenericUDAFEvaluator.AggregationBuffer> buffers = new ArrayList<>();
          List<List<String>> added = new ArrayList<>();
          for (int i = 0; i < 500; i++) {
            buffers.add(complete.getNewAggregationBuffer());
            added.add(new ArrayList<>());
          }
          Random random = new Random(1);
          for (int row = 0; row < 200_000; row++) {
            int group = random.nextInt(buffers.size());
            String value = Long.toString(random.nextLong());
            added.get(group).add(value);
            complete.iterate(buffers.get(group), new Object[] {new Text(value)});
          }
          for (int i = 0; i < buffers.size(); i++) {
            int held = ((GenericUDAFEvaluator.AbstractAggregationBuffer) buffers.get(i)).estimate();
            assertTrue(held > 1000 && held < 20_000, "a buffer holds " + held);
            assertEquals(
                added.get(i).stream().sorted().limit(40).collect(Collectors.toList()).toString(),
                complete.terminate(buffers.get(i)).toString());
          }
          return null;
        });
  }

  @Test
  void refusesOneGroupPastTheBudget() throws Exception {
    String[] tied = Collections.nCopies(100_000, "tied").toArray(new String[0]);
    KernelException refusal =
        withOneMegabyte(
            () -> {
              GenericUDAFEvaluator complete = evaluator(Mode.COMPLETE, 1, Ties.RANK);
              return assertThrows(
                  KernelException.class, () -> complete.terminate(bufferOf(complete, tied)));
            });
    assertTrue(refusal.getMessage().contains("hivenative.memory.mb"));
  }
}
