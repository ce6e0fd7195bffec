package dev.drover.cli.output;

import dev.drover.cli.terminal.Terminal;
import dev.drover.core.CopyKey;
import dev.drover.core.MessageText;
import dev.drover.preview.CopyPlan;
import dev.drover.spi.DialectSet;
import java.util.List;

/** One row of {@code status --edge}: a copy's state. The component names are the field names of {@code -o json}. */
public record CopyStatusRow(String cluster, String object, String state, List<String> policies, String message) {
    public static CopyStatusRow of(CopyPlan plan, DialectSet dialects) {
        CopyKey copy = plan.copy();
        List<String> policies = plan.policies().stream().map(dialects::nameOf).toList();
        return new CopyStatusRow(copy.edge(), copy.object().toString(), plan.state(), policies, plan.message());
    }

    public static void print(List<CopyStatusRow> copies, Terminal terminal) {
        List<List<String>> rows = OverviewTables.table("OBJECT", "STATE", "POLICIES", "MESSAGE");
        copies.forEach(copy -> rows.add(OverviewTables.row(
                copy.object(), copy.state(), MessageText.firstFew(copy.policies()), copy.message())));
        terminal.table(rows);
    }
}
