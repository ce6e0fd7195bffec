package dev.drover.cli.output;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Patch;
import dev.drover.cli.output.YamlLines.Line;
import dev.drover.core.CanonicalJson;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes the YAML lines in which two objects differ, each under the keys that lead to it. There is no other context,
 * so the same change reads the same on edges whose copies differ elsewhere.
 */
final class ObjectDiff {
    private final List<String> lines = new ArrayList<>();
    private Set<Line> path = Set.of();

    private ObjectDiff() {}

    /** The lines of the diff, each of which starts with {@code -}, {@code +} or a space. */
    static List<String> of(CanonicalJson before, CanonicalJson after) {
        ObjectDiff diff = new ObjectDiff();
        List<Line> old = YamlLines.of(before.tree());
        List<Line> next = YamlLines.of(after.tree());
        Iterator<Line> removed = old.iterator();
        Iterator<Line> added = next.iterator();
        for (Line kept : common(old, next)) {
            diff.addUntil(kept, "- ", removed);
            diff.addUntil(kept, "+ ", added);
        }
        diff.addUntil(null, "- ", removed);
        diff.addUntil(null, "+ ", added);
        return List.copyOf(diff.lines);
    }

    /** The unchanged lines. Lines that only one side has are dropped first, or a rewritten file would take minutes. */
    private static List<Line> common(List<Line> old, List<Line> next) {
        List<Line> source = old.stream().filter(new HashSet<>(next)::contains).toList();
        List<Line> target = next.stream().filter(new HashSet<>(old)::contains).toList();
        BitSet gone = new BitSet();
        Patch<Line> patch = DiffUtils.diff(source, target, new MyersDiffWithLinearSpace<Line>());
        for (AbstractDelta<Line> delta : patch.getDeltas()) {
            int from = delta.getSource().getPosition();
            gone.set(from, from + delta.getSource().size());
        }
        return IntStream.range(0, source.size())
                .filter(index -> !gone.get(index))
                .mapToObj(source::get)
                .toList();
    }

    private void addUntil(@Nullable Line end, String sign, Iterator<Line> rest) {
        while (rest.hasNext()) {
            Line line = rest.next();
            if (line.equals(end)) {
                return;
            }
            add(sign, line);
        }
    }

    private void add(String sign, Line line) {
        List<Line> next = new ArrayList<>();
        for (Line each = line; each != null; each = each.parent()) {
            next.add(0, each);
        }
        next.subList(0, next.size() - 1).stream()
                .filter(parent -> !path.contains(parent))
                .forEach(parent -> lines.add("  " + parent.text()));
        lines.add(sign + line.text());
        path = Set.copyOf(next);
    }
}
