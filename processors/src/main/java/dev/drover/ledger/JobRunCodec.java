package dev.drover.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.JobRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads and writes the record of the Jobs that have run, in an edge's ledger and its pages. It is a stored format. */
public final class JobRunCodec {
    /** This many runs of the greatest length fill four fifths of a ConfigMap. */
    static final int PER_PAGE = 2000;

    public static final String KEY = "jobs";

    private JobRunCodec() {}

    public static Map<ObjectKey, JobRun> read(Ledger page) {
        Map<ObjectKey, JobRun> runs = new HashMap<>();
        page.jsonValue(KEY)
                .forEachEntry((id, entry) -> ObjectKey.parse(id).ifPresent(key -> runs.put(key, parseRun(entry))));
        return runs;
    }

    private static JobRun parseRun(JsonNode entry) {
        return new JobRun(Json.text(entry, "uid"), CanonicalJson.of(entry.path("end")), Json.text(entry, "intent"));
    }

    public static Ledger with(Ledger page, Map<ObjectKey, JobRun> runs) {
        ObjectNode json = Json.object();
        runs.forEach((job, run) -> {
            ObjectNode entry = json.putObject(job.id()).put("uid", run.uid());
            if (run.hasEnded()) {
                entry.set("end", run.finalStatus().tree());
            }
            if (run.isIntent()) {
                entry.put("intent", run.intentVersion());
            }
        });
        return page.withValue(KEY, json);
    }

    /**
     * Spreads the runs over pages, of which the first is the ledger itself. A run stays on the page that has it, since
     * a move would take two writes, and a crash between them could lose it.
     */
    public static List<Map<ObjectKey, JobRun>> paginate(
            List<Map<ObjectKey, JobRun>> stored, Map<ObjectKey, JobRun> runs) {
        Map<ObjectKey, JobRun> unplaced = new TreeMap<>(runs);
        List<Map<ObjectKey, JobRun>> pages = new ArrayList<>();
        for (Map<ObjectKey, JobRun> old : stored) {
            Map<ObjectKey, JobRun> page = new HashMap<>();
            old.keySet().stream().filter(unplaced::containsKey).forEach(job -> page.put(job, unplaced.remove(job)));
            pages.add(page);
        }
        int open = 0;
        for (Map.Entry<ObjectKey, JobRun> run : unplaced.entrySet()) {
            while (open < pages.size() && pages.get(open).size() >= PER_PAGE) {
                open++;
            }
            if (open == pages.size()) {
                pages.add(new HashMap<>());
            }
            pages.get(open).put(run.getKey(), run.getValue());
        }
        while (pages.size() > 1 && pages.get(pages.size() - 1).isEmpty()) {
            pages.remove(pages.size() - 1);
        }
        return pages;
    }
}
