package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.copy.CopyReport;
import dev.drover.report.rules.Conditions;
import java.util.Comparator;
import java.util.List;

/**
 * A {@link CopyReport} with the copy's status parsed, for the aggregators. {@code status} is empty if the copy is not
 * current, so that its counters are zero. {@code lastStatus} is the one last observed, current or not.
 */
record ParsedReport(CopyReport report, ObjectNode status, ObjectNode lastStatus) {
    private static final Comparator<ParsedReport> WEAKEST_FIRST = Comparator.comparing(
                    (ParsedReport target) -> target.report().isReady())
            .thenComparing(target -> target.report().isObserved())
            .thenComparing(target -> target.report().isCurrent())
            .thenComparing(ParsedReport::readyShare)
            .thenComparing(target -> target.report().edge());

    static List<ParsedReport> weakestFirst(List<CopyReport> reports) {
        return reports.stream().map(ParsedReport::of).sorted(WEAKEST_FIRST).toList();
    }

    private static ParsedReport of(CopyReport report) {
        ObjectNode last = report.statusDigest().status().tree();
        return new ParsedReport(report, report.isCurrent() ? last : Json.object(), last);
    }

    JsonNode condition(String type) {
        return Conditions.find(status, type);
    }

    long count(String counter) {
        return status.path(counter).asLong();
    }

    private double readyShare() {
        if (!report.isCurrent()) { // A restart loses the last status, and must not change the order.
            return 0;
        }
        double ready = count("readyReplicas") + Math.min(count("numberAvailable"), count("updatedNumberScheduled"));
        long wanted = report.statusDigest().replicas() + count("desiredNumberScheduled");
        return wanted == 0 ? Double.MAX_VALUE : ready / wanted; // An edge that runs none has nothing to show.
    }
}
