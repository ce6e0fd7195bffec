package dev.drover.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxDirectoryTest {
    @TempDir
    Path parent;

    @Test
    void onlyTheUserCanReadTheFolderAndItsKubeconfigs() throws IOException {
        SandboxDirectory directory = new SandboxDirectory(parent.resolve("box"));
        directory.claim();
        SandboxDirectory.write(directory.kubeconfig("hub"), "secret");
        assertThat(mode(directory.root())).isEqualTo("rwx------");
        assertThat(mode(directory.kubeconfig("hub"))).isEqualTo("rw-------");
    }

    @Test
    void aFolderOfSomeoneElsesFilesIsNeitherTakenNorCleared() throws IOException {
        Path theirs = Files.writeString(parent.resolve("hub.kubeconfig"), "theirs");
        SandboxDirectory directory = new SandboxDirectory(parent);
        assertThatThrownBy(directory::claim).hasMessageContaining("not an empty folder");
        directory.remove();
        assertThat(theirs).hasContent("theirs");
    }

    @Test
    void removalSparesWhatTheUserAddedOrLinkedTo() throws IOException {
        SandboxDirectory directory = new SandboxDirectory(parent.resolve("box"));
        directory.claim();
        SandboxDirectory.write(directory.kubeconfig("edge-1"), "secret");
        Path notes = Files.writeString(directory.root().resolve("notes"), "mine");
        Path outside = Files.writeString(
                Files.createDirectory(parent.resolve("outside")).resolve("file"), "mine");
        Files.createSymbolicLink(directory.logs().resolve("link"), outside.getParent());

        directory.remove();

        assertThat(directory.root().toFile().list())
                .containsExactly(notes.getFileName().toString());
        assertThat(outside).hasContent("mine");
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
