package dev.drover.cli.output;

import dev.drover.preview.PlanResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Summarises what a plan could not determine, such as unreachable edges, in a few lines however large the fleet. */
final class PlanWarnings {
    private static final int MAX_CAUSES = 10;

    private PlanWarnings() {}

    static List<String> of(PlanResult plan) {
        Map<String, List<String>> edgesByCause = new LinkedHashMap<>();
        plan.unknowns()
                .forEach(unknown -> edgesByCause
                        .computeIfAbsent(unknown.cause(), same -> new ArrayList<>())
                        .add(unknown.edge()));
        List<String> lines = new ArrayList<>();
        edgesByCause.entrySet().stream()
                .limit(MAX_CAUSES)
                .forEach(each -> lines.add("This is incomplete for " + name(each.getValue()) + ": " + each.getKey()));
        List<String> rest = edgesByCause.values().stream()
                .skip(MAX_CAUSES)
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (!rest.isEmpty()) {
            lines.add("This is also incomplete for " + name(rest) + "; `drover status --edge NAME` says why");
        }
        lines.addAll(plan.caveats());
        return lines;
    }

    private static String name(List<String> edges) {
        return edges.contains("") ? "every edge" : EdgeGroupText.brief(edges);
    }
}
