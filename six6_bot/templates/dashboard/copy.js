// Makes the button beside each command copy it. Where the clipboard is closed to the page, it selects the command.
for (const button of document.querySelectorAll(".copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    const isCopied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
    for (const other of document.querySelectorAll(".copy.copied")) other.classList.remove("copied");
    button.classList.toggle("copied", isCopied === true);
  });
}
