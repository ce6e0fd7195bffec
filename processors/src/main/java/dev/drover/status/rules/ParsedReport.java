package dev.drover.status.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.copy.CopyReport;
import java.util.Comparator;

/** One report, with its status opened. A copy that is not current has none: it counts as zero. */
record ParsedReport(CopyReport report, ObjectNode status, ObjectNode lastStatus) {
    /** The weakest first. */
    static final Comparator<ParsedReport> STRENGTH = Comparator.comparing(
                    (ParsedReport target) -> target.report().isReady())
            .thenComparing(target -> target.report().isObserved())
            .thenComparing(target -> target.report().isCurrent())
            .thenComparing(ParsedReport::readyShare)
            .thenComparing(target -> target.report().edge());

    static ParsedReport of(CopyReport report) {
        ObjectNode last = report.condition().status().tree();
        return new ParsedReport(report, report.isCurrent() ? last : Json.object(), last);
    }

    long count(String counter) {
        return status.path(counter).asLong();
    }

    private double readyShare() {
        if (!report.isCurrent()) { // What was last seen of it is lost at a restart, which must not change the order.
            return 0;
        }
        double ready = count("readyReplicas") + Math.min(count("numberAvailable"), count("updatedNumberScheduled"));
        long wanted = report.condition().replicas() + count("desiredNumberScheduled");
        return wanted == 0 ? Double.MAX_VALUE : ready / wanted; // An edge that runs none has nothing to show.
    }
}
