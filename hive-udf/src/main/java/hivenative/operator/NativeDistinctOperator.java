package hivenative.operator;

import hivenative.kernel.BatchReceiver;
import hivenative.kernel.Collector;
import hivenative.kernel.Column;
import hivenative.kernel.CountStage;
import hivenative.kernel.Merger;
import hivenative.keys.KeyCodec;
import hivenative.keys.KeyColumns;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.IConfigureJobConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.mapred.JobConf;

/**
 * Runs one native stage of a GROUP BY with distinct counts, on rows or on batches.
 *
 * <p>Its first child is a vectorized sink, and gets the stage's output. A second child, if there is
 * one, is Hive's own GROUP BY for the other aggregates, and gets the input as it came.
 */
public final class NativeDistinctOperator extends NativeOperator<NativeDistinctDesc>
    implements IConfigureJobConf {
  private static final long serialVersionUID = 1L;

  private transient CountStage stage;
  private transient OperatorInput input;
  private transient GroupingSets groupingSets;
  private transient Output output;
  private transient boolean sawRows;

  /** For Kryo. */
  public NativeDistinctOperator() {}

  /** The caller links it to its parent and children. */
  public NativeDistinctOperator(CompilationOpContext context, NativeDistinctDesc plan) {
    super(context, plan);
  }

  @Override
  protected void initializeOp(Configuration jobConf) throws HiveException {
    super.initializeOp(jobConf);
    Column[] keys =
        conf.keys.stream()
            .map(k -> KeyCodec.of(k.getTypeInfo()).newColumn())
            .toArray(Column[]::new);
    int[] shape = CountStage.shape(keys, conf.distinct, conf.argumentCounts);
    stage = conf.merges ? new Merger(shape) : new Collector(shape, conf.buckets);
    groupingSets = conf.groupingSets == null ? null : new GroupingSets(conf.groupingSets, keys);
    KeyColumns columns =
        new KeyColumns(
            conf.inputs.stream().map(ExprNodeDesc::getTypeInfo).collect(Collectors.toList()));
    input =
        new OperatorInput(
            conf.inputs,
            columns,
            conf.vectorExpressions,
            conf.inputVectors,
            inputObjInspectors[0],
            jobConf,
            this::add);
    boolean sendsPieces = conf.buckets > 0 && !conf.merges;
    int kernelWidth = sendsPieces ? 2 : keys.length + conf.distinct.length;
    output =
        new Output(new SinkBatch(conf, new KeyColumns(conf.outputTypes.subList(0, kernelWidth))));
    outputObjInspector = writablesOf(conf.outputNames, conf.outputTypes);
    sawRows = false;
  }

  /** The two children take rows of different shapes. */
  @Override
  protected void initializeChildren(Configuration jobConf) throws HiveException {
    state = State.INIT;
    for (int i = 0; i < childOperatorsArray.length; i++) {
      ObjectInspector rows = i == 0 ? outputObjInspector : inputObjInspectors[0];
      childOperatorsArray[i].initialize(jobConf, new ObjectInspector[] {rows});
      if (reporter != null) {
        childOperatorsArray[i].setReporter(reporter);
      }
    }
  }

  @Override
  public void process(Object rowOrBatch, int tag) throws HiveException {
    input.add(rowOrBatch);
    if (childOperatorsArray.length > 1) {
      childOperatorsArray[1].process(rowOrBatch, 0);
    }
  }

  private void add(KeyColumns batch) throws HiveException {
    sawRows = true;
    if (groupingSets == null) {
      stage.add(batch.columns(), batch.rows(), output);
      return;
    }
    for (int set = 0; set < groupingSets.count(); set++) {
      stage.add(groupingSets.view(batch.columns(), set), batch.rows(), output);
    }
  }

  @Override
  protected void closeOp(boolean abort) throws HiveException {
    if (stage == null) {
      return;
    }
    try {
      if (!abort) {
        input.flush();
        if (!sawRows && conf.sendsEmptyTotal) {
          Column[] keys = groupingSets == null ? new Column[0] : groupingSets.totalKeys();
          ((Collector) stage).addGroups(keys, 1);
        }
        stage.flush(output);
      }
    } finally {
      stage.close();
      stage = null;
      input = null;
      output = null;
    }
  }

  /** Without this, Hive runs no task for an empty input, and the grand total has no row. */
  @Override
  public void configureJobConf(JobConf job) {
    if (conf.sendsEmptyTotal && conf.groupingSets != null) {
      job.setBoolean(Utilities.ENSURE_OPERATORS_EXECUTED, true);
    }
  }

  @Override
  public String getName() {
    return "NATIVEDISTINCT";
  }

  private final class Output implements BatchReceiver {
    private final SinkBatch batch;

    Output(SinkBatch batch) {
      this.batch = batch;
    }

    @Override
    public Column[] columns() {
      return batch.columns();
    }

    @Override
    public void accept(int rows) throws HiveException {
      send(batch.toBatch(rows), rows);
    }
  }
}
