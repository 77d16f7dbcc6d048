package hivenative.operator;

import hivenative.compat.HiveApi;
import hivenative.kernel.Column;
import hivenative.kernel.Pruner;
import hivenative.keys.KeyColumns;
import hivenative.keys.ValueTooLarge;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Pruning in a vectorized vertex. The child gets batches of the shape that it was planned for. */
final class PrunedBatches extends PrunedInput {
  private final KeyColumns keys;
  private final KeyColumns wholeRows;
  private final int[] chosen = new int[Column.CAPACITY];

  /** The input's held columns and our scratch columns, with a selection of our own. */
  private final VectorizedRowBatch view;

  /** Never the input: a reader fills some of its columns only once, and others may read it too. */
  private VectorizedRowBatch output;

  /** Whether to try the keys before reading any payload. It does not pay while most rows pass. */
  private boolean triesKeys;

  PrunedBatches(NativeTopNDesc plan, Pruner pruner, Child child, Configuration conf)
      throws HiveException {
    super(plan, pruner, child);
    keys = KeyColumns.carrying(plan.inputTypes.subList(0, plan.keyCount));
    wholeRows = KeyColumns.carrying(plan.inputTypes);
    int held = plan.heldVectors.length;
    view = new VectorizedRowBatch(held + plan.scratchTypes.length);
    for (int i = 0; i < plan.scratchTypes.length; i++) {
      view.cols[held + i] =
          VectorizedBatchUtil.createColumnVector(plan.scratchTypes[i], plan.scratchVariations[i]);
    }
    HiveApi.initialize(plan.keyExpressions, conf);
  }

  @Override
  int sizeOf(Object batch) {
    return ((VectorizedRowBatch) batch).size;
  }

  @Override
  int add(Object input) throws HiveException {
    VectorizedRowBatch batch = (VectorizedRowBatch) input;
    if (output == null) {
      output = emptyLike(batch);
    }
    look(batch);
    int done = 0;
    try {
      if (triesKeys) {
        dropLosers();
      }
      int taken = 0;
      for (; done < view.size; done += wholeRows.rows()) {
        wholeRows.load(view, plan.inputVectors, done);
        taken += pruner.add(wholeRows.columns(), wholeRows.rows(), this);
      }
      triesKeys = plan.keyCount < plan.inputs.size() && taken < batch.size / 4;
      return 0;
    } catch (ValueTooLarge e) {
      return passRest(batch, done);
    }
  }

  private void look(VectorizedRowBatch batch) throws HiveException {
    for (int i = 0; i < view.numCols; i++) {
      if (i < plan.heldVectors.length) {
        view.cols[i] = batch.cols[plan.heldVectors[i]];
      } else {
        view.cols[i].reset();
        view.cols[i].init();
      }
    }
    view.size = batch.size;
    view.selectedInUse = batch.selectedInUse;
    if (batch.selectedInUse) {
      System.arraycopy(batch.selected, 0, view.selected, 0, batch.size);
    }
    for (VectorExpression expression : plan.keyExpressions) {
      expression.evaluate(view);
    }
  }

  private int indexOf(int row) {
    return view.selectedInUse ? view.selected[row] : row;
  }

  /** Keys so large that they do not fit one call are left to the kernel's own check. */
  private void dropLosers() {
    keys.load(view, plan.inputVectors, 0);
    if (keys.rows() == view.size) {
      view.size = pruner.select(keys.columns(), keys.rows(), chosen);
      for (int i = 0; i < view.size; i++) {
        view.selected[i] = indexOf(chosen[i]);
      }
      view.selectedInUse = true;
    }
  }

  private int passRest(VectorizedRowBatch batch, int first) throws HiveException {
    VectorizedRowBatch rest = new VectorizedRowBatch(batch.numCols);
    rest.cols = batch.cols;
    rest.projectedColumns = batch.projectedColumns;
    rest.projectionSize = batch.projectionSize;
    rest.selectedInUse = true;
    int count = view.size - first;
    rest.size = count;
    for (int i = 0; i < count; i++) {
      rest.selected[i] = indexOf(first + i);
    }
    pass(rest);
    return count;
  }

  @Override
  void pass(Object batch) throws HiveException {
    child.process(batch, sizeOf(batch));
  }

  private static VectorizedRowBatch emptyLike(VectorizedRowBatch batch) throws HiveException {
    VectorizedRowBatch empty = new VectorizedRowBatch(batch.numCols);
    empty.projectedColumns = Arrays.copyOf(batch.projectedColumns, batch.projectedColumns.length);
    empty.projectionSize = batch.projectionSize;
    for (int i = 0; i < batch.numCols; i++) {
      ColumnVector vector = batch.cols[i];
      // Hive 3.1 would copy this kind as plain longs.
      if (vector instanceof Decimal64ColumnVector) {
        Decimal64ColumnVector scaled = (Decimal64ColumnVector) vector;
        empty.cols[i] = new Decimal64ColumnVector(scaled.precision, scaled.scale);
      } else if (vector != null) {
        empty.cols[i] = VectorizedBatchUtil.makeLikeColumnVector(vector);
      }
    }
    return empty;
  }

  @Override
  public void accept(int rows) throws HiveException {
    output.reset();
    output.size = rows;
    // A sink that is not native turns every column into an object, whether it sends it or not.
    for (int other : plan.otherVectors) {
      if (output.cols[other] != null) {
        output.cols[other].isRepeating = true;
        output.cols[other].noNulls = false;
        output.cols[other].isNull[0] = true;
      }
    }
    for (int i = 0; i < plan.heldVectors.length; i++) {
      values.store(plan.heldInputs[i], rows, output.cols[plan.heldVectors[i]]);
    }
    child.process(output, rows);
  }
}
