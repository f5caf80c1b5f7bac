/* The dadl command. */
int main(void)
{
    return 2;
}
