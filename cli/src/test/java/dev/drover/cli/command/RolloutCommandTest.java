package dev.drover.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.CommandResult;
import dev.drover.cli.ScriptedHub;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what the {@code rollout} commands refuse, and what they send, against a hub with fixed responses. */
class RolloutCommandTest {
    private static final String POLICY = "/apis/drover.dev/v1alpha1/propagations/shop";
    private static final String REQUESTS = "/apis/drover.dev/v1alpha1/namespaces/drover-system/rolloutrequests";

    private ScriptedHub hub;
    private String kubeconfig;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        hub = new ScriptedHub();
        kubeconfig = hub.kubeconfig(folder.resolve("config")).toString();
        hub.answer(POLICY, 200, """
                {'metadata': {'name': 'shop', 'uid': 'u'}, 'spec': {'rollout': {'waves': [{}], 'approve': [2]}},
                 'status': {'rollout': {'waiting': {'reason': 'Soak', 'wave': 1, 'message': 'it soaks'}}, 'revisions': [
                   {'revision': 1, 'passed': true, 'lost': true}, {'revision': 3, 'passed': true, 'edges': 2},
                   {'revision': 4, 'passed': true, 'undone': true}, {'revision': 5, 'edges': 1}]}}
                """);
        hub.answer("/api/v1/namespaces/drover-system/configmaps", 200, "{'items': []}");
        hub.answer(REQUESTS, 201, "{'metadata': {'name': 'r'}}");
    }

    @AfterEach
    void stop() {
        hub.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            approve shop --revision 5          | it soaks; --wave 2 approves that wave in advance
            approve shop --revision 5 --wave 3 | has no wave 3
            approve shop --revision 5 --wave 0 | has no wave 0
            approve shop --revision 4 --now    | the present revision of shop is 5, and not 4
            undo shop --revision 5 --to 2      | no stored revision 2; it has 1, 3, 4, 5
            undo shop --revision 5 --to 0      | no stored revision 0
            undo shop --revision 5 --to 5      | is the present revision
            undo shop --revision 5 --to 1      | revision 1 of shop is damaged or missing
            history shop --revision -1         | no stored revision -1
            history shop --revision 3          | revision 3 of shop is damaged or missing
            status ../shop                     | cannot name a Propagation
            """)
    void aWrongRequestGetsOneLineAndWritesNothing(String words, String cause) {
        rollout(words).assertFails(1, cause);
        assertThat(writes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"status", "history", "approve", "undo", "resume"})
    void eachThingThatIsMissingHasItsOwnLine(String command) {
        rollout(command + " other").assertFails(1, "not installed", "drover install");
        hub.answer(POLICY, 404, "{'details': {'name': 'shop'}}");
        rollout(command + " shop").assertFails(1, "no Propagation shop");
        hub.answer(POLICY, 200, "{'spec': {}}");
        rollout(command + " shop").assertFails(1, "has no spec.rollout");
    }

    @Test
    void aHubThatCannotStoreTheRequestSaysWhatItLacks() {
        hub.answer(REQUESTS, 404, "404 page not found");
        rollout("resume shop --revision 5").assertFails(1, "no RolloutRequest CRD", "drover install");
        hub.answer(REQUESTS, 404, "{'details': {'name': 'drover-system', 'kind': 'namespaces'}}");
        rollout("resume shop --revision 5").assertFails(1, "no namespace drover-system");
    }

    @Test
    void anUndoSkipsAnUndoneRevisionAndFailsIfDroverRefusesIt() {
        hub.answer(REQUESTS + "/r", 200, "{'status': {'result': 'Refused', 'message': 'the present revision is 6'}}");
        rollout("undo shop --revision 5").assertFails(1, "refused", "the present revision is 6");
        assertThat(writes()).singleElement().asString().contains("\"Undo\"", "\"revision\":5", "\"to\":3");
    }

    @Test
    void anAccountThatCannotReadTheAnswerIsNotToldThatItWasAccepted() {
        hub.answer(REQUESTS + "/r", 403, "{}");
        CommandResult result = rollout("approve shop --revision 5 --wave 2 -o json");
        assertThat(result.code()).isZero();
        assertThat(result.out()).contains("\"Pending\"", "may not read the answer");
    }

    @Test
    void theHistoryListsTheRevisionsOldestFirst() {
        assertThat(rollout("history shop").out().lines().skip(1).map(line -> line.replaceAll(" +", " ")))
                .containsExactly(
                        "1 - 0 passed, lost", "3 - 2 passed", "4 - 0 passed, undone", "5 - 1 not passed, present");
    }

    @Test
    void completionKnowsTheCommands() {
        assertThat(CommandResult.of(Map.of(), "completion").out()).contains("rollout_approve", "--wave", "--once");
    }

    private List<String> writes() {
        return hub.requests.stream().filter(each -> !each.startsWith("GET")).toList();
    }

    /** Gives the hub's flag between the two words of the command. */
    private CommandResult rollout(String words) {
        return CommandResult.of(Map.of(), ("rollout --kubeconfig " + kubeconfig + " " + words).split(" "));
    }
}
