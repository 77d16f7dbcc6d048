import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessor;
import org.apache.hadoop.hive.ql.processors.CommandProcessorFactory;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Serves Hive's driver on a loopback port, for releases whose HiveServer2 is in no Maven artifact.
 * A connection is a session. It sends statements as JSON strings, one a line, and gets for each a
 * line with {@code rows} or an {@code error}.
 */
final class EmbeddedDriver {
  private static final ObjectMapper JSON = new ObjectMapper();

  private EmbeddedDriver() {}

  public static void main(String[] args) throws IOException {
    int port = Integer.parseInt(args[0]);
    try (ServerSocket server = new ServerSocket(port, 0, InetAddress.getLoopbackAddress())) {
      while (true) {
        Socket client = server.accept();
        new Thread(() -> serve(client)).start();
      }
    }
  }

  private static void serve(Socket client) {
    try (client) {
      SessionState session = SessionState.start(new HiveConf());
      session.out = session.err;
      var statements = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      var replies = new PrintStream(client.getOutputStream(), true, UTF_8);
      for (String line = statements.readLine(); line != null; line = statements.readLine()) {
        String statement = JSON.readValue(line, String.class);
        replies.println(JSON.writeValueAsString(reply(statement, session.getConf())));
      }
      session.close();
    } catch (IOException e) {
      e.printStackTrace();
    }
  }

  private static Map<String, Object> reply(String statement, HiveConf conf) {
    String[] words = statement.strip().split("\\s+");
    List<String> rows = new ArrayList<>();
    try (CommandProcessor processor = CommandProcessorFactory.get(words, conf)) {
      if (processor instanceof IDriver driver) {
        driver.run(statement);
        for (List<String> page = new ArrayList<>(); driver.getResults(page); page.clear()) {
          rows.addAll(page);
        }
      } else {
        processor.run(statement.strip().substring(words[0].length()).strip());
      }
      return Map.of("rows", rows);
    } catch (Exception e) {
      return Map.of("error", e.toString());
    }
  }
}
