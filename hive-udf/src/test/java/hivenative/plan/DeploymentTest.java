package hivenative.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import hivenative.kernel.Release;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentTest {
  @AfterEach
  void leaveSession() {
    SessionState.detachSession();
  }

  @ParameterizedTest
  @CsvSource({
    "4.0.1,true",
    "4.1.0,true",
    "3.1.3,true",
    "3.1.3000.7.1.9,true",
    "3.1.3-amzn-4,true",
    "2.3.10,false",
    "3.0.0,false",
    "3.10.0,false",
    "5.0.0,false",
    "Unknown,false"
  })
  void versionsAreRecognised(String version, boolean supported) {
    assertEquals(supported, Deployment.isSupported(version));
  }

  @Test
  void aClusterNeedsTheJarShippedAndNoLlap() {
    HiveConf conf = new HiveConf();
    conf.set("hive.execution.engine", "tez");
    SessionState.setCurrentSessionState(new SessionState(conf));
    assertTrue(Deployment.obstacle(conf).contains("would not reach the tasks"));
    conf.set("hive.aux.jars.path", "file:///opt/other.jar,file:///opt/" + Release.JAR.getName());
    assertNull(Deployment.obstacle(conf));
    conf.set("hive.execution.mode", "llap");
    conf.set("hive.llap.execution.mode", "all");
    assertTrue(Deployment.obstacle(conf).contains("LLAP"));
  }
}
