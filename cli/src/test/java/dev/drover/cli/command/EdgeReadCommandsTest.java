package dev.drover.cli.command;

import dev.drover.cli.CommandResult;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the command lines that {@code get}, {@code logs} and {@code kubeconfig} refuse before they dial anything. */
class EdgeReadCommandsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            get pods/                  | 2 | is not KIND
            get pods/a b               | 2 | is not KIND
            get pods,                  | 2 | is not KIND
            get pods a -A              | 2 | neither -A nor a selector
            get pods -o name           | 2 | --output
            get pods --edge ../agents  | 1 | cannot name an edge
            get pods --edges a=b=c     | 1 | is not a label selector
            logs web                   | 2 | --edge
            logs a/b/c --edge a        | 2 | is not KIND/NAME
            kubeconfig --edge A        | 1 | cannot name an edge
            """)
    void aWrongCommandLineGetsOneLine(String line, int code, String words) {
        CommandResult.of(Map.of(), line.split(" ", -1)).assertFails(code, words);
    }
}
