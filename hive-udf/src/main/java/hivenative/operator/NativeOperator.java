package hivenative.operator;

import hivenative.kernel.Release;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.api.OperatorType;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * What our operators share. Each holds rows back, and gives them to its first child. Tez keeps a
 * container's operators for its next task, so each drops its state when it closes.
 */
abstract class NativeOperator<D extends OperatorDesc> extends Operator<D> {
  private static final long serialVersionUID = 1L;

  static {
    Release.loadAllClasses();
  }

  NativeOperator() {}

  NativeOperator(CompilationOpContext context, D plan) {
    super(context);
    conf = plan;
  }

  static ObjectInspector writablesOf(List<String> names, List<TypeInfo> types) {
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        names,
        types.stream()
            .map(TypeInfoUtils::getStandardWritableObjectInspectorFromTypeInfo)
            .collect(Collectors.toList()));
  }

  final void send(Object rowOrBatch, int rows) throws HiveException {
    runTimeNumRows += rows;
    childOperatorsArray[0].process(rowOrBatch, childOperatorsTag[0]);
  }

  /**
   * A reducer's groups mean nothing to rows held back, and a vectorized child would refuse them.
   */
  @Override
  public final void startGroup() {}

  @Override
  public final void endGroup() {}

  /** The list of types is closed. Nothing in Hive treats this one specially. */
  @Override
  public final OperatorType getType() {
    return OperatorType.FORWARD;
  }
}
