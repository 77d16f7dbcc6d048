package hivenative.plan;

import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;

/**
 * Makes room for native memory in small containers. Tez gives the heap 80% of a container. A large
 * shuffle touches all of that, and in 1 GB the JVM's other memory then takes all that is left.
 */
public final class ContainerHeap {
  /** From here up, a fifth of the container holds the JVM's other memory and our budget. */
  private static final long ROOMY_MEGABYTES = 1536;

  /** What the JVM takes beside its heap, and a budget. */
  private static final long BESIDE_HEAP_MEGABYTES = 308;

  /** The option that was added: an embedded driver hands its settings to the next statement. */
  private static final String ADDED = "hivenative.internal.heap.option";

  private ContainerHeap() {}

  /**
   * Lowers the heap of this statement's tasks, unless the site has chosen one or a map join counts
   * on it. The statement then needs new containers, which only a large job is worth.
   */
  public static void makeRoom(Dag dag, Report report) {
    Configuration conf = dag.conf();
    long size =
        conf.getLong(sizedByHive(conf) ? "hive.tez.container.size" : "mapreduce.map.memory.mb", -1);
    long megabytes = size > 0 ? size : 1024;
    boolean chosen =
        conf.getDouble("tez.container.max.java.heap.fraction", 0.8) != 0.8
            || Stream.of(optionsKey(conf), "tez.task.launch.cmd-opts", "mapred.child.java.opts")
                .anyMatch(key -> conf.get(key, "").matches("(?s).*-Xm[sx].*"));
    boolean joins =
        dag.vertices().stream()
            .flatMap(vertex -> Operators.allIn(vertex).stream())
            .anyMatch(operator -> operator.getConf() instanceof MapJoinDesc);
    if (chosen
        || joins
        || conf.getBoolean("tez.local.mode", false)
        || megabytes < Math.max(1024, conf.getLong("yarn.scheduler.minimum-allocation-mb", 0))
        || megabytes >= ROOMY_MEGABYTES) {
      return;
    }
    String option = " -Xmx" + (megabytes - BESIDE_HEAP_MEGABYTES) + "m";
    conf.set(optionsKey(conf), conf.get(optionsKey(conf), "") + option);
    conf.set(ADDED, option);
    report.add("gave the tasks" + option + ", to leave room for native memory");
  }

  /** Takes back what an earlier statement added. */
  static void restore(Configuration conf) {
    if (conf.get(ADDED) != null) {
      conf.set(optionsKey(conf), conf.get(optionsKey(conf), "").replace(conf.get(ADDED), ""));
      conf.unset(ADDED);
    }
  }

  private static boolean sizedByHive(Configuration conf) {
    return conf.getLong("hive.tez.container.size", -1) > 0;
  }

  private static String optionsKey(Configuration conf) {
    return sizedByHive(conf) ? "hive.tez.java.opts" : "mapreduce.map.java.opts";
  }
}
