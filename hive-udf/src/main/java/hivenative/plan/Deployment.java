package hivenative.plan;

import hivenative.kernel.Release;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hive.common.util.HiveVersionInfo;

/** Whether this server can run our operators. */
final class Deployment {
  private Deployment() {}

  /** Why it cannot, or null if it can. */
  static String obstacle(Configuration conf) {
    String version = HiveVersionInfo.getVersion();
    if (!isSupported(version)) {
      return "Hive " + version + " is not 3.1 or 4.x";
    }
    if (!"tez".equalsIgnoreCase(conf.get("hive.execution.engine"))) {
      return "the engine is not Tez";
    }
    if ("llap".equalsIgnoreCase(conf.get("hive.execution.mode"))
        && !"none".equalsIgnoreCase(conf.get("hive.llap.execution.mode"))) {
      return "the query may run on LLAP";
    }
    if (!conf.getBoolean("tez.local.mode", false) && !jarIsShipped(conf)) {
      return Release.JAR.getName()
          + " would not reach the tasks: ADD JAR it, or list it in hive.aux.jars.path";
    }
    return null;
  }

  /** Vendors append to Apache's number, as in 3.1.3000.7.1.9 and 3.1.3-amzn-4. */
  static boolean isSupported(String version) {
    return version.startsWith("3.1.") || version.startsWith("4.");
  }

  private static boolean jarIsShipped(Configuration conf) {
    List<String> shipped = new ArrayList<>();
    SessionState session = SessionState.get();
    Set<String> added = session.list_resource(SessionState.ResourceType.JAR, null);
    if (added != null) {
      shipped.addAll(added);
    }
    for (String list :
        Arrays.asList(
            session.getConf().getAuxJars(),
            conf.get("hive.aux.jars.path"),
            session.getReloadableAuxJars())) {
      if (list != null) {
        shipped.addAll(Arrays.asList(list.split(",")));
      }
    }
    return shipped.stream()
        .anyMatch(path -> ("/" + path.trim()).endsWith("/" + Release.JAR.getName()));
  }
}
