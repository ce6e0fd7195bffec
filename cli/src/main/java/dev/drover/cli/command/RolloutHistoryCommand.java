package dev.drover.cli.command;

import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.hub.PolicyRolloutStatus.RevisionRow;
import dev.drover.cli.hub.TeamOption;
import dev.drover.cli.output.OutputOption;
import dev.drover.cli.output.OverviewTables;
import dev.drover.cli.output.RevisionDiff;
import dev.drover.cli.rollout.PolicyReader;
import dev.drover.cli.rollout.RevisionDiffReader;
import dev.drover.cli.terminal.Terminal;
import dev.drover.spi.RevisionHistory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code drover rollout history}: lists a policy's stored revisions, or prints what one of them changed. */
@Command(name = "history", description = "List a policy's revisions, or show what one changed. Writes nothing.")
final class RolloutHistoryCommand extends HubCommand implements Runnable {
    @Parameters(paramLabel = "POLICY", description = "The name of a Propagation or a TeamPropagation.")
    private String name = "";

    @Option(
            names = "--revision",
            paramLabel = "N",
            description = "Show how this revision differs from the stored one before it.")
    private @Nullable Integer revision;

    @Mixin
    private TeamOption team;

    @Mixin
    private OutputOption output;

    @Override
    public void run() {
        try (BlockingKubeClient hub = options.connect()) {
            PolicyRolloutStatus status = new PolicyReader(hub, team.policy(hub, name)).read();
            if (revision == null) {
                output.print(status.revisions(), terminal -> printTable(status, terminal));
            } else {
                RevisionDiff diff = RevisionDiffReader.of(hub, status).read(revision);
                output.print(diff, terminal -> diff.print(terminal, Terminal.hasColour(env())));
            }
        }
    }

    private static void printTable(PolicyRolloutStatus status, Terminal terminal) {
        if (status.revisions().isEmpty()) {
            terminal.line(String.valueOf(status.noRevision().getMessage()));
            return;
        }
        RevisionHistory history = status.history();
        List<List<String>> rows = OverviewTables.table("REVISION", "CREATED", "EDGES", "STATE");
        status.revisions()
                .forEach(each -> rows.add(OverviewTables.row(
                        "" + each.revision(), each.created(), "" + each.edges(), state(each, history))));
        terminal.table(rows);
    }

    private static String state(RevisionRow row, RevisionHistory history) {
        List<String> words = new ArrayList<>(List.of(row.passed() ? "passed" : "not passed"));
        if (row.revision() == history.presentNumber()) {
            words.add("present");
        }
        if (row.undone()) {
            words.add("undone");
        }
        if (history.undo().filter(undo -> undo.to() == row.revision()).isPresent()) {
            words.add("target of the undo");
        }
        if (row.lost()) {
            words.add("lost");
        }
        return String.join(", ", words);
    }
}
