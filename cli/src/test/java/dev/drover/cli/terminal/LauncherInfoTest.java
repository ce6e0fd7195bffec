package dev.drover.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherInfoTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ./drover        | /me     | d.jar       | ./drover          | config/examples/a.yaml
            d 1/bin/drover  | /me/d 1 | d.jar       | 'd 1/bin/drover'  | 'd 1/config/examples/a.yaml'
            kubectl-drover  | /opt/d  | d.jar       | kubectl drover    | /opt/d/config/examples/a.yaml
                            |         | d.jar       | java -jar d.jar   | config/examples/a.yaml
                            | /opt/d  | d.jar:lib/* | drover            | /opt/d/config/examples/a.yaml
            """)
    void suggestionsCanBePastedWhereDroverWasStarted(
            String launcher, String home, String classPath, String command, String example) {
        Properties system = new Properties();
        system.put("user.dir", "/me");
        system.put("java.class.path", classPath);
        system.compute("drover.launcher", (key, none) -> launcher);
        system.compute("drover.home", (key, none) -> home);

        assertThat(LauncherInfo.of(system).line("status")).isEqualTo(command + " status");
        assertThat(LauncherInfo.of(system).example("a.yaml")).isEqualTo(example);
    }
}
