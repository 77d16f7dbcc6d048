package hivenative.plan.topn;

import hivenative.plan.Dag;
import hivenative.plan.Declined;
import hivenative.plan.Estimate;
import hivenative.plan.Operators;
import hivenative.plan.Report;
import hivenative.plan.Settings;
import hivenative.plan.Shuffle;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** Puts a pruning operator before each shuffle into a window that is filtered by its rank. */
public final class TopNRewrite {
  private final Dag dag;
  private final Settings settings;
  private final Report report;
  private boolean large;

  /** For a DAG that the vectorizer is done with. */
  public TopNRewrite(Dag dag, Settings settings, Report report) {
    this.dag = dag;
    this.settings = settings;
    this.report = report;
  }

  /** Prunes what the settings allow, and reports on each such window. */
  public void run() throws Exception {
    if (!settings.applies(Settings.TOP_N) && !settings.reports(Settings.TOP_N)) {
      return;
    }
    for (BaseWork vertex : dag.vertices()) {
      for (BaseWork part : Operators.partsOf(vertex)) {
        for (Operator<?> operator : Operators.allIn(part)) {
          Window window = part instanceof ReduceWork ? Window.at(operator) : null;
          if (window != null) {
            examine(window, vertex, (ReduceWork) part);
          }
        }
      }
    }
  }

  /** Whether any pruning is of so many rows that it is worth new containers. */
  public boolean isLarge() {
    return large;
  }

  private void examine(Window window, BaseWork vertex, ReduceWork reducer) throws Exception {
    String subject = window + " in " + vertex.getName();
    List<Runnable> changes = new ArrayList<>();
    SecondPruning second = null;
    long rows = 0;
    try {
      window.checkAlone(reducer.getReducer());
      Shuffle shuffle = new Shuffle(dag, vertex, reducer);
      for (BaseWork producer : shuffle.producers) {
        for (ReduceSinkDesc sink : shuffle.sinksIn(producer)) {
          Operator<?> sinkOperator = Operators.withDesc(producer, sink);
          Pruning pruning = window.before(sink);
          pruning.prepare(dag, sinkOperator);
          second = new SecondPruning(dag, settings, shuffle, sinkOperator, pruning);
          rows += new Estimate(sinkOperator).rows();
          changes.add(
              () -> {
                removeHivesPruning(sinkOperator);
                pruning.install(producer);
              });
        }
      }
      Declined.unless(!changes.isEmpty(), "its input is unusual");
    } catch (Declined e) {
      report.add("left " + subject + " unpruned: " + e.getMessage());
      return;
    }
    if (!settings.applies(Settings.TOP_N)) {
      report.add("would prune for " + subject);
      return;
    }
    dag.willChange();
    changes.forEach(Runnable::run);
    large |= rows > settings.keysPerReducer();
    boolean twice = changes.size() == 1 && second.isWorthwhile() && second.install(window);
    report.add((twice ? "pruned twice for " : "pruned for ") + subject);
  }

  /**
   * Hive's own pruning for rank() has nothing left to drop. That of Hive 4 takes long to find this
   * out, and that of Hive 3.1, in its vectorized sink, drops rows that should stay.
   */
  private static void removeHivesPruning(Operator<?> sink) {
    ((ReduceSinkDesc) sink.getConf()).setTopN(-1);
    Operator<?> child = sink;
    Operator<?> above = Operators.parentOf(sink);
    while (above != null && above.getNumChild() == 1 && above.getConf() instanceof SelectDesc) {
      child = above;
      above = Operators.parentOf(above);
    }
    // By name, since Hive 3.1 has no such class.
    if (above != null
        && above.getConf().getClass().getSimpleName().equals("TopNKeyDesc")
        && above.getNumChild() == 1
        && above.getNumParent() == 1) {
      Operators.parentOf(above).replaceChild(above, child);
      child.replaceParent(above, Operators.parentOf(above));
    }
  }
}
