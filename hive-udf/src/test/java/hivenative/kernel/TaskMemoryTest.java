package hivenative.kernel;

import static hivenative.Aggregates.LONGS;
import static hivenative.Aggregates.bufferOf;
import static hivenative.Aggregates.count;
import static hivenative.Aggregates.evaluator;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hivenative.Jvm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.mapred.JobConf;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
class TaskMemoryTest {
  private static final long MB = 1 << 20;

  private static void startTask(String budget) {
    JobConf conf = new JobConf(false);
    conf.set(MemoryBudget.SETTING, budget);
    MapredContext.init(true, conf);
  }

  @BeforeEach
  void awaitNoLiveBytes() throws InterruptedException {
    for (int i = 0; i < 200 && Library.liveBytes() > 0; i++) {
      System.gc();
      Thread.sleep(20);
    }
    assertEquals(0, Library.liveBytes());
  }

  @AfterEach
  void endTask() {
    MapredContext.close();
  }

  @Test
  void droppedBuffersAreFreedThoughTheirEvaluatorLives() throws Exception {
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, LONGS);
    for (long i = 0; i < 100_000; i++) {
      bufferOf(evaluator, i, -i);
    }
    assertTrue(Library.liveBytes() > 0);
    awaitNoLiveBytes();
    assertEquals(2, count(evaluator, bufferOf(evaluator, 1L, 2L)));
  }

  @Test
  void theEndOfATaskFreesEverythingAtOnce() throws HiveException {
    startTask("64");
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, LONGS);
    GenericUDAFEvaluator.AggregationBuffer kept = bufferOf(evaluator, 1L, 2L);
    assertTrue(Library.liveBytes() > 0);
    MapredContext.close();
    assertEquals(0, Library.liveBytes());
    assertThrows(KernelException.class, () -> evaluator.terminate(kept));
  }

  @Test
  void allAggregatesOfATaskShareOneBudget() throws HiveException {
    startTask("8");
    List<GenericUDAFEvaluator> evaluators = new ArrayList<>();
    List<GenericUDAFEvaluator.AggregationBuffer> buffers = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      evaluators.add(evaluator(Mode.COMPLETE, LONGS));
      buffers.add(bufferOf(evaluators.get(i)));
    }
    long peak = 0;
    for (long row = 0; row < 1_500_000; row++) {
      for (int i = 0; i < 3; i++) {
        evaluators.get(i).iterate(buffers.get(i), new Object[] {(row % 1_000_000 + 1) << 32});
      }
      peak = row % 1000 == 0 ? Math.max(peak, Library.liveBytes()) : peak;
    }
    for (int i = 0; i < 3; i++) {
      assertEquals(1_000_000, count(evaluators.get(i), buffers.get(i)));
    }
    assertTrue(peak > 2 * MB && peak <= 8 * MB, peak + " bytes");
  }

  @Test
  void aRunningWindowPastTheBudgetIsRefusedRatherThanEndless() throws HiveException {
    startTask("1");
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, LONGS);
    GenericUDAFEvaluator.AggregationBuffer buffer = bufferOf(evaluator);
    KernelException refusal =
        assertThrows(
            KernelException.class,
            () -> {
              for (long row = 1; row < 1_000_000; row++) {
                evaluator.iterate(buffer, new Object[] {row});
                assertEquals(row, count(evaluator, buffer));
              }
            });
    assertTrue(refusal.getMessage().contains(MemoryBudget.SETTING), refusal.getMessage());
  }

  @Test
  void aWrongBudgetIsNamed() {
    startTask("1g");
    KernelException refusal = assertThrows(KernelException.class, SetStore::new);
    assertTrue(refusal.getMessage().contains("from 1 to 8192, not '1g'"), refusal.getMessage());
  }

  @Test
  void headroomAllowsForAFullHeap() {
    assertTrue(MemoryBudget.headroom(1024 * MB, 819 * MB, 100 * MB) < 32 * MB);
    assertEquals(71, MemoryBudget.headroom(1024 * MB, 716 * MB, 60 * MB) / MB);
    assertEquals(480, MemoryBudget.headroom(4096 * MB, 3276 * MB, 128 * MB) / MB);
  }

  /** Holds keys in a 640 MB container, then touches the rest of the container's heap. */
  public static void main(String[] args) throws HiveException, InterruptedException {
    JobConf conf = new JobConf(false);
    conf.setInt("mapreduce.map.memory.mb", 640);
    MapredContext.init(true, conf);
    GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, LONGS);
    GenericUDAFEvaluator.AggregationBuffer buffer = bufferOf(evaluator);
    for (long row = 1; row <= 1_000_000; row++) {
      evaluator.iterate(buffer, new Object[] {row << 32});
    }
    System.out.println("roomy: " + (Library.liveBytes() > 16 * MB));
    List<byte[]> heap = new ArrayList<>();
    while (new MemoryBudget(Task.current()).spareBytes() > -16 * MB) {
      heap.add(new byte[1 << 20]);
    }
    Thread.sleep(50);
    for (int row = 0; row < 2 * Column.CAPACITY; row++) {
      evaluator.iterate(buffer, new Object[] {1L << 32});
    }
    System.out.println("gave back: " + (Library.liveBytes() < MB));
    System.out.println("count: " + count(evaluator, buffer));
  }

  @Test
  void memoryGoesBackAsTheHeapFillsItsContainer() throws Exception {
    String output =
        Jvm.run(
            Arrays.asList("env", "CONTAINER_ID=container_1"),
            Arrays.asList("-XX:+UseSerialGC", "-Xms630m", "-Xmx630m", "-Xmn30m"),
            TaskMemoryTest.class);
    assertTrue(output.contains("roomy: true\ngave back: true\ncount: 1000000\n"), output);
  }

  @Test
  void eightThreadsCountAtOnce() throws Exception {
    List<Callable<Long>> jobs = new ArrayList<>();
    for (int i = 1; i <= 8; i++) {
      long size = 20_000L * i;
      jobs.add(
          () -> {
            GenericUDAFEvaluator evaluator = evaluator(Mode.COMPLETE, LONGS);
            GenericUDAFEvaluator.AggregationBuffer buffer = bufferOf(evaluator);
            for (long row = 0; row < 200_000; row++) {
              evaluator.iterate(buffer, new Object[] {row % size});
            }
            return count(evaluator, buffer);
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(jobs.size());
    List<Future<Long>> counts = threads.invokeAll(jobs);
    threads.shutdown();
    for (int i = 1; i <= 8; i++) {
      assertEquals(20_000L * i, counts.get(i - 1).get());
    }
  }
}
