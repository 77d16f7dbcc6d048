package hivenative.operator;

import hivenative.kernel.Pruner;
import hivenative.keys.KeyColumns;
import hivenative.keys.ValueTooLarge;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Pruning in a vertex that is not vectorized. The child gets the held columns as Writables. */
final class PrunedRows extends PrunedInput {
  private final StructObjectInspector inputInspector;
  private final StructField[] heldFields;
  private final KeyColumns waiting;
  private final OperatorInput input;
  private final Object[] output;

  PrunedRows(
      NativeTopNDesc plan, Pruner pruner, Child child, ObjectInspector rows, Configuration conf)
      throws HiveException {
    super(plan, pruner, child);
    inputInspector = (StructObjectInspector) rows;
    heldFields =
        plan.heldNames.stream().map(inputInspector::getStructFieldRef).toArray(StructField[]::new);
    waiting = KeyColumns.carrying(plan.inputTypes);
    input =
        new OperatorInput(
            plan.inputs,
            waiting,
            null,
            null,
            rows,
            conf,
            batch -> pruner.add(batch.columns(), batch.rows(), this));
    output = new Object[heldFields.length];
  }

  ObjectInspector outputInspector() {
    List<TypeInfo> types = new ArrayList<>();
    for (int held : plan.heldInputs) {
      types.add(plan.inputTypes.get(held));
    }
    return NativeOperator.writablesOf(plan.heldNames, types);
  }

  @Override
  int sizeOf(Object row) {
    return 1;
  }

  @Override
  int add(Object row) throws HiveException {
    try {
      input.add(row);
      return 0;
    } catch (ValueTooLarge e) {
      input.flush();
      waiting.clear();
      pass(row);
      return 1;
    }
  }

  @Override
  void pass(Object row) throws HiveException {
    for (int i = 0; i < output.length; i++) {
      Object value = inputInspector.getStructFieldData(row, heldFields[i]);
      ObjectInspector field = heldFields[i].getFieldObjectInspector();
      if (KeyColumns.isNull(value, field)) {
        output[i] = null;
      } else if (field instanceof PrimitiveObjectInspector) {
        output[i] = ((PrimitiveObjectInspector) field).getPrimitiveWritableObject(value);
      } else {
        output[i] =
            ObjectInspectorUtils.copyToStandardObject(
                value, field, ObjectInspectorCopyOption.WRITABLE);
      }
    }
    child.process(output, 1);
  }

  @Override
  void flush() throws HiveException {
    input.flush();
    super.flush();
  }

  @Override
  public void accept(int rows) throws HiveException {
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < output.length; i++) {
        output[i] = values.get(plan.heldInputs[i], row, plan.inputTypes.get(plan.heldInputs[i]));
      }
      child.process(output, 1);
    }
  }
}
