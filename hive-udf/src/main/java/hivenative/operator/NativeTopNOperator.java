package hivenative.operator;

import hivenative.kernel.KernelException;
import hivenative.kernel.Pruner;
import hivenative.kernel.Task;
import java.util.function.LongSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.slf4j.LoggerFactory;

/**
 * Drops the rows that cannot be among their group's first N, and gives its child the others, at the
 * latest when the task ends. The plan is right without it, so it may always pass rows through.
 */
public final class NativeTopNOperator extends NativeOperator<NativeTopNDesc> {
  private static final long serialVersionUID = 1L;

  private transient PrunedInput input;
  private transient Trial trial;
  private transient LongSupplier groups;
  private transient long rowsIn;
  private transient long rowsOut;
  private transient long rowsPassed;

  /** For Kryo. */
  public NativeTopNOperator() {}

  /** The caller links it to its parent and its child. */
  public NativeTopNOperator(CompilationOpContext context, NativeTopNDesc plan) {
    super(context, plan);
  }

  @Override
  protected void initializeOp(Configuration jobConf) throws HiveException {
    super.initializeOp(jobConf);
    Pruner pruner = null;
    try {
      pruner = new Pruner(conf.shape);
      groups = pruner::groups;
    } catch (KernelException e) {
      LoggerFactory.getLogger(getClass()).warn("Top-N passes every row: {}", e.getMessage());
    }
    if (conf.isVectorized()) {
      input = new PrunedBatches(conf, pruner, this::sendCounted, jobConf);
    } else {
      PrunedRows rows =
          new PrunedRows(conf, pruner, this::sendCounted, inputObjInspectors[0], jobConf);
      outputObjInspector = rows.outputInspector();
      input = rows;
    }
    trial = new Trial(conf.limit, conf.expectedRows);
    rowsIn = 0;
    rowsOut = 0;
    rowsPassed = 0;
  }

  @Override
  public void process(Object rowOrBatch, int tag) throws HiveException {
    int rows = input.sizeOf(rowOrBatch);
    if (rows == 0) {
      return;
    }
    rowsIn += rows;
    if (input.pruner == null || trial.passes(rows)) {
      rowsPassed += rows;
      input.pass(rowOrBatch);
      return;
    }
    long outBefore = rowsOut;
    int passed = input.add(rowOrBatch);
    rowsPassed += passed;
    if (trial.isPoorAfter(rows, rowsOut - outBefore - passed, groups)) {
      input.flush();
    }
  }

  private void sendCounted(Object rowOrBatch, int rows) throws HiveException {
    rowsOut += rows;
    send(rowOrBatch, rows);
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    if (input == null) {
      return;
    }
    try (Pruner pruner = input.pruner) {
      if (!abort && pruner != null) {
        input.flush();
      }
      Task task = Task.current();
      task.count("TOP_N_ROWS_IN", rowsIn);
      task.count("TOP_N_ROWS_OUT", rowsOut);
      task.count("TOP_N_ROWS_PASSED", rowsPassed);
    } finally {
      input = null;
      groups = null;
    }
  }

  @Override
  public String getName() {
    return "NATIVETOPN";
  }
}
