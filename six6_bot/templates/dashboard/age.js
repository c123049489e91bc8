// A saved or published page outlives its facts, so it checks its age when it is opened or returned to.
function showAge() {
  const notice = document.getElementById("old-page");
  const now = Date.now();
  if (!notice || now < Date.parse(notice.dataset.oldFrom)) return;
  const dayLength = 24 * 60 * 60 * 1000;
  document.getElementById("days-old").textContent = Math.floor((now - Date.parse(notice.dataset.made)) / dayLength);
  notice.hidden = false;
  const state = document.getElementById("state");
  state.className = "pill warn";
  state.textContent = notice.dataset.state;
  for (const mark of document.querySelectorAll(".passed")) mark.hidden = now < Date.parse(mark.dataset.date);
}
showAge();
document.addEventListener("visibilitychange", showAge);
