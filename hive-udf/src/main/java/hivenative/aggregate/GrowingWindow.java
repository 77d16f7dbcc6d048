package hivenative.aggregate;

import java.util.List;
import org.apache.hadoop.hive.ql.exec.PTFOperator;
import org.apache.hadoop.hive.ql.exec.PTFPartition;
import org.apache.hadoop.hive.ql.exec.PTFPartition.PTFPartitionIterator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.LeadLagInfo;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFrameDef;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.ptf.BasePartitionEvaluator;
import org.apache.hadoop.hive.ql.udf.ptf.PTFRangeUtil;
import org.apache.hadoop.hive.ql.udf.ptf.Range;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/**
 * Evaluates every frame of a window in one buffer. A frame that starts where the last one did only
 * adds its new rows, so a running count takes linear time.
 */
@SuppressWarnings("deprecation") // AggregationBuffer is in every signature.
public final class GrowingWindow extends BasePartitionEvaluator {
  private final GenericUDAFEvaluator.AggregationBuffer buffer;

  /** The rows of the partition that the buffer holds. */
  private int start;

  private int end;

  /** {@code buffer} is the evaluator's, and must outlast a call of {@code terminate}. */
  public GrowingWindow(
      GenericUDAFEvaluator evaluator,
      GenericUDAFEvaluator.AggregationBuffer buffer,
      WindowFrameDef frame,
      PTFPartition partition,
      List<PTFExpressionDef> parameters,
      ObjectInspector output,
      boolean nullsLast) {
    super(evaluator, frame, partition, parameters, output, nullsLast);
    this.buffer = buffer;
  }

  @Override
  public Object getPartitionAgg() throws HiveException {
    wrappedEvaluator.reset(buffer);
    return add(partition.iterator(), null);
  }

  @Override
  public Object iterate(int row, LeadLagInfo leadLag) throws HiveException {
    Range frame = PTFRangeUtil.getRange(winFrame, row, partition, nullsLast);
    // lead() and lag() in an argument see only the rows that are being added.
    boolean looksAround = leadLag != null && leadLag.getLeadLagExprs() != null;
    if (row == 0 || looksAround || frame.getStart() != start || frame.getEnd() < end) {
      wrappedEvaluator.reset(buffer);
      start = frame.getStart();
      end = start;
    }
    PTFPartitionIterator<Object> added = newRange(end, frame.getEnd(), partition).iterator();
    end = Math.max(end, frame.getEnd());
    return add(added, leadLag);
  }

  private Object add(PTFPartitionIterator<Object> rows, LeadLagInfo leadLag) throws HiveException {
    PTFOperator.connectLeadLagFunctionsToPartition(leadLag, rows);
    Object[] values = new Object[parameters.size()];
    while (rows.hasNext()) {
      Object row = rows.next();
      for (int i = 0; i < values.length; i++) {
        values[i] = parameters.get(i).getExprEvaluator().evaluate(row);
      }
      wrappedEvaluator.iterate(buffer, values);
    }
    return wrappedEvaluator.terminate(buffer);
  }
}
