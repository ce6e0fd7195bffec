package dev.drover.cli;

import dev.drover.forecast.Prospect;
import dev.drover.model.Dialects;
import dev.drover.model.Text;
import java.util.List;

/** One copy on an edge. The names of the fields are those of {@code status --edge -o json}. */
record CopyStatus(String cluster, String object, String state, List<String> policies, String message) {
    static CopyStatus of(Prospect prospect, Dialects dialects) {
        return new CopyStatus(
                prospect.copy().edge(),
                prospect.copy().object().toString(),
                prospect.state(),
                prospect.policies().stream().map(dialects::nameOf).toList(),
                prospect.message());
    }

    static void print(List<CopyStatus> copies, Terminal terminal) {
        List<List<String>> rows = OverviewTables.table("OBJECT", "STATE", "POLICIES", "MESSAGE");
        copies.forEach(copy ->
                rows.add(OverviewTables.row(copy.object(), copy.state(), Text.few(copy.policies()), copy.message())));
        terminal.table(rows);
    }
}
