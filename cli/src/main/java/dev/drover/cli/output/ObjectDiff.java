package dev.drover.cli.output;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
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
 * The lines in which two objects differ, each under the keys that lead to it. There is no other context, so the same
 * change reads the same on edges whose copies differ elsewhere.
 */
final class ObjectDiff {
    private final List<String> lines = new ArrayList<>();
    private Set<YamlLines.Line> path = Set.of();

    private ObjectDiff() {}

    /** Each starts with {@code -}, {@code +} or a space. */
    static List<String> of(CanonicalJson before, CanonicalJson after) {
        ObjectDiff diff = new ObjectDiff();
        List<YamlLines.Line> old = YamlLines.of(before.tree());
        List<YamlLines.Line> next = YamlLines.of(after.tree());
        Iterator<YamlLines.Line> removed = old.iterator();
        Iterator<YamlLines.Line> added = next.iterator();
        for (YamlLines.Line kept : common(old, next)) {
            diff.addUntil(kept, "- ", removed);
            diff.addUntil(kept, "+ ", added);
        }
        diff.addUntil(null, "- ", removed);
        diff.addUntil(null, "+ ", added);
        return List.copyOf(diff.lines);
    }

    /** The lines that stay. Those that only one side has are left out first, or a rewritten file would take minutes. */
    private static List<YamlLines.Line> common(List<YamlLines.Line> old, List<YamlLines.Line> next) {
        List<YamlLines.Line> source =
                old.stream().filter(new HashSet<>(next)::contains).toList();
        List<YamlLines.Line> target =
                next.stream().filter(new HashSet<>(old)::contains).toList();
        BitSet gone = new BitSet();
        for (AbstractDelta<YamlLines.Line> delta : DiffUtils.diff(
                        source, target, new MyersDiffWithLinearSpace<YamlLines.Line>())
                .getDeltas()) {
            int from = delta.getSource().getPosition();
            gone.set(from, from + delta.getSource().size());
        }
        return IntStream.range(0, source.size())
                .filter(index -> !gone.get(index))
                .mapToObj(source::get)
                .toList();
    }

    private void addUntil(YamlLines.@Nullable Line end, String sign, Iterator<YamlLines.Line> rest) {
        while (rest.hasNext()) {
            YamlLines.Line line = rest.next();
            if (line.equals(end)) {
                return;
            }
            add(sign, line);
        }
    }

    private void add(String sign, YamlLines.Line line) {
        List<YamlLines.Line> next = new ArrayList<>();
        for (YamlLines.Line each = line; each != null; each = each.parent()) {
            next.add(0, each);
        }
        next.subList(0, next.size() - 1).stream()
                .filter(parent -> !path.contains(parent))
                .forEach(parent -> lines.add("  " + parent.text()));
        lines.add(sign + line.text());
        path = Set.copyOf(next);
    }
}
