package hivenative.plan;

import hivenative.compat.HiveApi;
import hivenative.kernel.Release;
import hivenative.plan.distinct.DistinctRewrite;
import hivenative.plan.distinct.PlainDistinctPlans;
import hivenative.plan.distinct.SubqueryCounts;
import hivenative.plan.topn.TopNCalls;
import hivenative.plan.topn.TopNRewrite;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.ParseException;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hook's work on one statement, before and after Hive plans it. */
public final class Statement {
  /** HiveServer2 shows this logger's lines to the client, as well as in its own log. */
  private static final Logger LOG = LoggerFactory.getLogger("SessionState");

  private final HiveConf conf;
  private final Report report = new Report();
  private Settings settings;

  /** Why the statement is left alone; null if it is not. */
  private String obstacle = "it could not be examined";

  /** {@code conf} is the statement's own. */
  public Statement(Configuration conf) {
    this.conf = (HiveConf) conf;
  }

  /** May change the tree, and the settings that Hive plans with. */
  public void beforePlanning(ASTNode tree) throws HiveException, ParseException {
    PlainDistinctPlans.restore(conf);
    ContainerHeap.restore(conf);
    try {
      settings = new Settings(conf);
    } catch (IllegalArgumentException e) {
      obstacle = e.getMessage();
      return;
    }
    if (settings.isOff() || !Syntax.contains(tree, node -> Syntax.is(node, "TOK_QUERY"))) {
      obstacle = Deployment.obstacle(conf);
      return;
    }
    Release.loadAllClasses();
    SubqueryCounts.spellAsBuiltIn(tree);
    // Hive keeps such a plan, and vectorizes a copy of it at each EXECUTE.
    boolean prepared = Syntax.contains(tree, node -> Syntax.is(node, "TOK_PREPARE"));
    obstacle = prepared ? "it is a prepared statement" : Deployment.obstacle(conf);
    if (obstacle == null) {
      planForCounts(tree);
    }
  }

  private void planForCounts(ASTNode tree) throws HiveException, ParseException {
    try {
      if (settings.applies(Settings.DISTINCT) && PlainDistinctPlans.areWanted(conf, tree)) {
        PlainDistinctPlans.request(conf);
      } else if (settings.reports(Settings.DISTINCT) && PlainDistinctPlans.areWanted(conf, tree)) {
        // Hive's own rewrites stay on, and will leave no trace of the count in the plan.
        report.add("would rewrite count(DISTINCT)");
      }
    } catch (Declined e) {
      report.add("kept Hive's own planning of count(DISTINCT): " + e.getMessage());
    }
  }

  /** Changes the plan completely or not at all, and logs one line. */
  public void afterPlanning(List<?> rootTasks) {
    PlainDistinctPlans.restore(conf);
    if (settings != null && settings.isOff()) {
      return;
    }
    List<Dag> dags = new ArrayList<>();
    try {
      List<TezWork> works = new ArrayList<>();
      collectTezWork(rootTasks, Collections.newSetFromMap(new IdentityHashMap<>()), works);
      if (works.isEmpty()) {
        return;
      }
      for (int i = 0; obstacle == null && i < works.size(); i++) {
        dags.add(new Dag(works.get(i), conf));
        rewrite(dags.get(i));
      }
    } catch (Exception | LinkageError | AssertionError e) {
      dags.forEach(Dag::undo);
      obstacle = "planning failed with " + e;
      LOG.debug("hive-native could not plan a statement", e);
    }
    String outcome = obstacle == null ? report.toString() : "left the plan alone: " + obstacle;
    LOG.info("hive-native {}: {}", Release.VERSION, outcome);
  }

  /** Hive's vectorizer refuses a vertex that holds an operator of ours, so those come last. */
  private void rewrite(Dag dag) throws Exception {
    TopNCalls calls = new TopNCalls(dag, report);
    calls.prepare();
    DistinctRewrite distinct = new DistinctRewrite(dag, settings, report);
    distinct.prepare();
    dag.vectorizer().vectorizePending(report);
    distinct.install();
    calls.install();
    TopNRewrite topN = new TopNRewrite(dag, settings, report);
    topN.run();
    if (distinct.isLarge() || topN.isLarge()) {
      ContainerHeap.makeRoom(dag, report);
    }
  }

  private static void collectTezWork(Collection<?> tasks, Set<Object> seen, List<TezWork> found) {
    for (Object each : tasks == null ? Collections.emptyList() : tasks) {
      Task<?> task = (Task<?>) each;
      if (!seen.add(task)) {
        continue;
      }
      if (task.getWork() instanceof TezWork) {
        found.add((TezWork) task.getWork());
      } else if (task.getWork() instanceof ExplainWork) {
        collectTezWork(HiveApi.list(task.getWork(), "getRootTasks"), seen, found);
      }
      collectTezWork(task.getDependentTasks(), seen, found);
    }
  }
}
