package dev.drover.itest.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that every relative link in the Markdown files leads to a file, and to a heading in that file. */
class MarkdownLinksTest {
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern CODE_SPAN = Pattern.compile("`[^`\\n]*`");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?![a-z]+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#{1,6} +(.+)$");
    private static final Pattern PAGE_IN_COMMENT = Pattern.compile("\\bdocs/[\\w/-]+\\.md(#[\\w-]+)?");

    @Test
    void everyRelativeLinkAndAnchorResolves() throws IOException {
        List<Path> pages = ProjectFiles.under("", ".*\\.md");
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            brokenLinks(page).forEach(link -> broken.add(ProjectFiles.ROOT.relativize(page) + ": " + link));
        }
        assertThat(pages).contains(ProjectFiles.ROOT.resolve("README.md"));
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatAShippedFileNamesExists() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path file : ProjectFiles.under("", ".*\\.(yaml|properties|tpl|txt|sh)")) {
            for (String page : matches(PAGE_IN_COMMENT, 0, Files.readString(file))) {
                if (!resolves(ProjectFiles.ROOT.resolve("README.md"), page)) {
                    broken.add(ProjectFiles.ROOT.relativize(file) + ": " + page);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsFoundAndCodeIsIgnored(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), """
                # The hub's `etcd`
                ## Twice
                ## Twice
                [a](#the-hubs-etcd) [b](page.md#twice-1) [c](https://example.com) `[d](code.md)`
                [e](gone.md) [f](#twice-2) [g](#comment)
                ```sh
                # comment
                ```
                """);
        assertThat(brokenLinks(page)).containsExactly("gone.md", "#twice-2", "#comment");
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link :
                matches(RELATIVE_LINK, 1, CODE_SPAN.matcher(prose(page)).replaceAll(""))) {
            if (!resolves(page, link)) {
                broken.add(link);
            }
        }
        return broken;
    }

    private static boolean resolves(Path from, String link) throws IOException {
        String[] fileAndAnchor = link.split("#", 2);
        Path target = fileAndAnchor[0].isEmpty() ? from : from.resolveSibling(fileAndAnchor[0]);
        return Files.exists(target)
                && (fileAndAnchor.length == 1 || anchors(target).contains(fileAndAnchor[1]));
    }

    /** Derives the anchors as GitHub does, which numbers a heading that repeats an earlier one. */
    private static Set<String> anchors(Path page) throws IOException {
        Set<String> anchors = new HashSet<>();
        for (String heading : matches(HEADING, 1, prose(page))) {
            String slug = heading.strip()
                    .replaceAll("]\\([^)]*\\)", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                    .replace(' ', '-');
            String anchor = slug;
            for (int repeat = 1; !anchors.add(anchor); repeat++) {
                anchor = slug + "-" + repeat;
            }
        }
        return anchors;
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<String> matches(Pattern pattern, int group, String text) {
        return pattern.matcher(text).results().map(match -> match.group(group)).toList();
    }
}
