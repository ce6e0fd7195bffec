package dev.drover.cli.output;

import dev.drover.cli.terminal.Terminal;
import dev.drover.core.MessageText;
import dev.drover.preview.CopyPlan;
import dev.drover.spi.DialectSet;
import java.util.List;

/** One row of {@code status --edge}: a copy's state. The component names are the field names of {@code -o json}. */
public record CopyStatusRow(String cluster, String object, String state, List<String> policies, String message) {
    public static CopyStatusRow of(CopyPlan copyPlan, DialectSet dialects) {
        return new CopyStatusRow(
                copyPlan.copy().edge(),
                copyPlan.copy().object().toString(),
                copyPlan.state(),
                copyPlan.policies().stream().map(dialects::nameOf).toList(),
                copyPlan.message());
    }

    public static void print(List<CopyStatusRow> copies, Terminal terminal) {
        List<List<String>> rows = OverviewTables.table("OBJECT", "STATE", "POLICIES", "MESSAGE");
        copies.forEach(copy -> rows.add(OverviewTables.row(
                copy.object(), copy.state(), MessageText.firstFew(copy.policies()), copy.message())));
        terminal.table(rows);
    }
}
