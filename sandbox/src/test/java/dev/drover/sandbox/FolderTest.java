package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderTest {
    @TempDir
    Path parent;

    @Test
    void onlyTheUserCanReadTheFolderAndItsKubeconfigs() throws IOException {
        Folder folder = new Folder(parent.resolve("box"));
        folder.claim();
        Folder.write(folder.kubeconfig("hub"), "secret");
        assertThat(mode(folder.root())).isEqualTo("rwx------");
        assertThat(mode(folder.kubeconfig("hub"))).isEqualTo("rw-------");
    }

    @Test
    void aFolderOfSomeoneElsesFilesIsNeitherTakenNorCleared() throws IOException {
        Path theirs = Files.writeString(parent.resolve("hub.kubeconfig"), "theirs");
        Folder folder = new Folder(parent);
        assertThatThrownBy(folder::claim).hasMessageContaining("not an empty folder");
        folder.remove();
        assertThat(theirs).hasContent("theirs");
    }

    @Test
    void removalSparesWhatTheUserAddedOrLinkedTo() throws IOException {
        Folder folder = new Folder(parent.resolve("box"));
        folder.claim();
        Folder.write(folder.kubeconfig("edge-1"), "secret");
        Path notes = Files.writeString(folder.root().resolve("notes"), "mine");
        Path outside = Files.writeString(
                Files.createDirectory(parent.resolve("outside")).resolve("file"), "mine");
        Files.createSymbolicLink(folder.logs().resolve("link"), outside.getParent());

        folder.remove();

        assertThat(folder.root().toFile().list())
                .containsExactly(notes.getFileName().toString());
        assertThat(outside).hasContent("mine");
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
