package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.TransportType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SuggestedCommandsTest {
    private static List<String> commands(String id, ProblemReason reason, String message, TransportType transport) {
        ObjectKey object = ObjectKey.parse(id).orElseThrow();
        return SuggestedCommands.forCopy(new CopyKey("e", object), object, new Problem(reason, message), transport);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            Deployment.apps/shop/web    | NOT_READY   | GATEWAY | drover logs deployment/web -n shop --edge e
            Job.batch/shop/once         | NOT_READY   | PUSH    | drover logs job/once -n shop --edge e
            Deployment.apps/shop/web    | NOT_READY   | PULL    | drover status --edge e
            Job.acme.io/shop/once       | NOT_READY   | PUSH    | drover get job.acme.io once -n shop --edge e -o yaml
            Namespace//shop             | CONFLICT    | PUSH    | drover get namespace shop --edge e -o yaml
            Role/shop/-a b              | CONTESTED   | PUSH    | drover get role -n shop --edge e -o yaml -- '-a b'
            Role/shop/$HOME             | REJECTED    | PUSH    | drover explain 'role/$HOME' -n shop --edge e
            ConfigMap/shop/pages        | UNREACHABLE | PUSH    | kubectl describe edgecluster e
            """)
    void theFirstCommandFitsTheProblem(String id, ProblemReason reason, TransportType transport, String expected) {
        assertThat(commands(id, reason, "", transport)).startsWith(expected);
    }

    @Test
    void aRolloutsHoldLeadsToThatRollout() {
        String message = "it would be updated, but the rollout of TeamPropagation shop/app waits for approval";

        assertThat(commands("ConfigMap/shop/pages", ProblemReason.HELD, message, TransportType.PUSH))
                .containsExactly("drover rollout status shop/app");
    }

    @ParameterizedTest
    @EnumSource
    void everyProblemHasACommandAndNoneReadsASecretOrAnEdgeWithAMailbox(ProblemReason reason) {
        for (List<String> offered : List.of(
                commands("Secret/shop/db", reason, "", TransportType.PUSH),
                commands("Deployment.apps/shop/web", reason, "", TransportType.PULL))) {
            assertThat(offered).isNotEmpty().noneMatch(command -> command.matches("drover (get|logs) .*"));
        }
    }

    @Test
    void aShellReadsEveryQuotedNameBackAsItWas() throws IOException {
        String alphabet = "ab '\"\\$*?~#=!{}[]-";
        Random random = new Random(25);
        List<String> names = Stream.generate(() -> random.ints(1 + random.nextInt(8), 0, alphabet.length())
                        .mapToObj(index -> alphabet.substring(index, index + 1))
                        .collect(Collectors.joining()))
                .limit(500)
                .toList();
        String words = names.stream().map(SuggestedCommands::quote).collect(Collectors.joining(" "));

        Process shell = new ProcessBuilder("sh", "-c", "printf '%s\\n' " + words).start();

        assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8).lines())
                .containsExactlyElementsOf(names);
    }
}
