package hivenative.sets;

import hivenative.compat.HiveApi;
import hivenative.kernel.Slice;
import java.lang.reflect.Field;
import java.util.Collections;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.ArgumentType;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.Builder;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.Descriptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.InputExpressionType;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.Mode;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * {@code native_set_contains} of a set column and a key column. A join lends every row the same
 * bytes, which Hive's own adaptor for functions would copy for each of them.
 */
public abstract class VectorContains extends VectorExpression {
  private static final long serialVersionUID = 1L;

  private int setColumn;
  private int[] keyColumns;
  private transient Workbench bench;
  private transient Lookup lookup;

  VectorContains() {}

  VectorContains(int setColumn, int keyColumn) {
    this.setColumn = setColumn;
    keyColumns = new int[] {keyColumn};
  }

  abstract Mode mode();

  /** Called for each selected row, in order, with its index in the vectors. */
  abstract void answer(VectorizedRowBatch batch, int index, boolean isNull, boolean isFound);

  final void search(VectorizedRowBatch batch) throws HiveException {
    evaluateChildren(batch);
    if (lookup == null) {
      bench = new Workbench();
      lookup = new Lookup(Collections.singletonList(getInputTypeInfos()[1]));
    }
    BytesColumnVector sets = (BytesColumnVector) batch.cols[setColumn];
    int size = batch.size;
    for (int first = 0; first < size; ) {
      int at = sets.isRepeating ? 0 : indexOf(batch, first);
      if (!sets.noNulls && sets.isNull[at]) {
        answer(batch, indexOf(batch, first++), true, false);
        continue;
      }
      int end = first + 1;
      while (end < size && (sets.isRepeating || lendsSameBytes(sets, at, indexOf(batch, end)))) {
        end++;
      }
      batch.size = end;
      lookup.keys().load(batch, keyColumns, first);
      batch.size = size;
      lookup.search(bench, new Slice(sets.vector[at], sets.start[at], sets.length[at]));
      for (int row = 0; row < lookup.keys().rows(); row++) {
        answer(batch, indexOf(batch, first++), lookup.isNull(row), lookup.isFound(row));
      }
    }
  }

  private static int indexOf(VectorizedRowBatch batch, int row) {
    return batch.selectedInUse ? batch.selected[row] : row;
  }

  private static boolean lendsSameBytes(BytesColumnVector sets, int index, int other) {
    return (sets.noNulls || !sets.isNull[other])
        && sets.vector[index] == sets.vector[other]
        && sets.start[index] == sets.start[other]
        && sets.length[index] == sets.length[other];
  }

  @Override
  public final String vectorExpressionParameters() {
    return "col " + setColumn + ", col " + keyColumns[0];
  }

  @Override
  public final Descriptor getDescriptor() {
    // Hive 2.3 expects other methods of an expression, so there it matches no call.
    if (!HiveApi.has(this, "getInputTypeInfos")) {
      return new Builder().build();
    }
    return new Builder()
        .setMode(mode())
        .setNumArguments(2)
        .setArgumentTypes(ArgumentType.BINARY, ArgumentType.ALL_FAMILY)
        .setInputExpressionTypes(InputExpressionType.COLUMN, InputExpressionType.COLUMN)
        .build();
  }

  /** As a value. */
  public static final class Projection extends VectorContains {
    private static final long serialVersionUID = 1L;

    /** Called by Hive. */
    public Projection() {}

    /** Called by Hive, whose versions share no constructor that takes the output column. */
    public Projection(int setColumn, int keyColumn, int output)
        throws ReflectiveOperationException {
      super(setColumn, keyColumn);
      Field field = VectorExpression.class.getDeclaredField("outputColumnNum");
      field.setAccessible(true);
      field.setInt(this, output);
    }

    @Override
    Mode mode() {
      return Mode.PROJECTION;
    }

    @Override
    public void evaluate(VectorizedRowBatch batch) throws HiveException {
      search(batch);
    }

    @Override
    void answer(VectorizedRowBatch batch, int index, boolean isNull, boolean isFound) {
      LongColumnVector answers = (LongColumnVector) batch.cols[getOutputColumnNum()];
      answers.isRepeating = false;
      answers.noNulls &= !isNull;
      answers.isNull[index] = isNull;
      answers.vector[index] = isFound ? 1 : 0;
    }
  }

  /** As a condition. */
  public static final class Filter extends VectorContains {
    private static final long serialVersionUID = 1L;

    private transient int kept;

    /** Called by Hive. */
    public Filter() {}

    /** Called by Hive. */
    public Filter(int setColumn, int keyColumn) {
      super(setColumn, keyColumn);
    }

    @Override
    Mode mode() {
      return Mode.FILTER;
    }

    @Override
    public void evaluate(VectorizedRowBatch batch) throws HiveException {
      kept = 0;
      search(batch);
      batch.size = kept;
      batch.selectedInUse = true;
    }

    @Override
    void answer(VectorizedRowBatch batch, int index, boolean isNull, boolean isFound) {
      if (isFound) {
        batch.selected[kept++] = index;
      }
    }
  }
}
